// The window's size counts doubles, but the block holds floats.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: 'cells'
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  float* cells = calloc(16, sizeof(float));
#ifdef FIXED
  MPI_Aint size = 16 * sizeof(float);
#else
  MPI_Aint size = 16 * sizeof(double);
#endif
  MPI_Win_create(cells, size, sizeof(float), MPI_INFO_NULL, MPI_COMM_WORLD, &win);  // BUG
  MPI_Win_free(&win);
  free(cells);
  MPI_Finalize();
  return wrong;
}
