// A function makes a window on its local array, and returns.
// expect: pending-buffer-freed
// ranks: 2
// modes: asan valgrind run
// says: ERROR: MPISanitizer: pending-buffer-freed: MPI_Win_fence finds the window's memory gone
#include <mpi.h>

static void expose(MPI_Win* win) {
#ifdef FIXED
  static int cells[64];
#else
  int cells[64] = {0};
#endif
  MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, win);  // BUG
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  expose(&win);
  MPI_Win_fence(0, win);  // BUG
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
