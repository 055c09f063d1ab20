// A backwards vector starts in the middle of its array instead of at its end.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: 8 bytes before the start
// lacks: AddressSanitizer
// lacks: Invalid read
// mpi: mpich
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int *values = calloc(8, sizeof *values), reversed[8];
  MPI_Datatype backwards;
  MPI_Type_vector(8, 1, -1, MPI_INT, &backwards);
  MPI_Type_commit(&backwards);
#ifdef FIXED
  int* start = values + 7;
#else
  int* start = values + 5;
#endif
  MPI_Sendrecv(start, 1, backwards, 0, 0, reversed, 8, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&backwards);
  free(values);
  MPI_Finalize();
  return 0;
}
