// A struct datatype joins two heap blocks, and the count takes it past the shorter one.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: element 6 of 6, member 2
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double* masses = calloc(6, sizeof *masses);
#ifdef FIXED
  double* charges = calloc(6, sizeof *charges);
#else
  double* charges = calloc(5, sizeof *charges);
#endif
  MPI_Aint addresses[2];
  MPI_Get_address(masses, &addresses[0]);
  MPI_Get_address(charges, &addresses[1]);
  MPI_Datatype members[2] = {MPI_DOUBLE, MPI_DOUBLE}, joined, particle;
  MPI_Type_create_struct(2, (int[]){1, 1}, addresses, members, &joined);
  MPI_Type_create_resized(joined, addresses[0], sizeof(double), &particle);
  MPI_Type_commit(&particle);
  double all[12];
  MPI_Sendrecv(MPI_BOTTOM, 6, particle, 0, 0, all, 12, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&particle);
  MPI_Type_free(&joined);
  free(masses);
  free(charges);
  MPI_Finalize();
  return 0;
}
