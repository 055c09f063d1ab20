// A stride leaps over the redzone, so that every byte sent is valid but some are another block's.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: its MPI_DOUBLE number 2 of 2
// says: 64 bytes on the heap, allocated at
// says: built at
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double *first = calloc(8, sizeof *first), *second = calloc(8, sizeof *second), pair[2];
#ifdef FIXED
  MPI_Aint stride = 4 * sizeof(double);
#else
  MPI_Aint stride = (char*)second - (char*)first;
#endif
  MPI_Datatype two;
  MPI_Type_create_hvector(2, 1, stride, MPI_DOUBLE, &two);
  MPI_Type_commit(&two);
  MPI_Sendrecv(first, 1, two, 0, 0, pair, 2, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&two);
  free(first);
  free(second);
  MPI_Finalize();
  return 0;
}
