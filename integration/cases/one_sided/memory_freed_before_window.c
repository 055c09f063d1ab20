// The window's memory is freed before the window, when nothing uses it any more.
// expect: pending-buffer-freed
// ranks: 2
// modes: asan valgrind run
// severity: warning
// says: MPI_Win_create
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells = calloc(8, sizeof(int));
  MPI_Win_create(cells, 8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
#ifdef FIXED
  MPI_Win_free(&win);
  free(cells);
#else
  free(cells);  // BUG
  MPI_Win_free(&win);
#endif
  MPI_Finalize();
  return wrong;
}
