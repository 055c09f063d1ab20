// The count is in bytes where MPI wants elements.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double* values = calloc(10, sizeof(double));
#ifdef FIXED
  MPI_Bcast(values, 10, MPI_DOUBLE, 0, MPI_COMM_WORLD);
#else
  MPI_Bcast(values, 10 * sizeof(double), MPI_DOUBLE, 0, MPI_COMM_WORLD);  // BUG
#endif
  free(values);
  return MPI_Finalize();
}
