// A buffer is freed before it is sent.
// expect: invalid-buffer
// ranks: 1
// modes: asan valgrind run
// says: the block was freed at
// lacks: AddressSanitizer
// lacks: Invalid read
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int *values = calloc(40, sizeof *values), copy[40];
#ifndef FIXED
  free(values);
#endif
  MPI_Sendrecv(values, 40, MPI_INT, 0, 0, copy, 40, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
#ifdef FIXED
  free(values);
#endif
  MPI_Finalize();
  return 0;
}
