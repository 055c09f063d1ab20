// A struct of resized members has extent 3 in Open MPI and 4 in MPICH.
// expect: nonportable-extent
// ranks: 2
// modes: asan valgrind run
// mpi: openmpi
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype members[2], pixel;
  MPI_Type_create_resized(MPI_UNSIGNED_SHORT, 0, 2, &members[0]);
  MPI_Type_create_resized(MPI_UNSIGNED_CHAR, 0, 1, &members[1]);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2}, members, &pixel);
#ifdef FIXED
  MPI_Datatype unsized = pixel;
  MPI_Type_create_resized(unsized, 0, 4, &pixel);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&pixel);
  void* row = calloc(5, 4);
  MPI_Bcast(row, 5, pixel, 0, MPI_COMM_WORLD);  // BUG
  free(row);
  return MPI_Finalize();
}
