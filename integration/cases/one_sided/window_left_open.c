// A window is never freed.
// expect: handle-leak
// ranks: 2
// modes: asan valgrind run
// severity: warning
// mpi: openmpi
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int cells[4] = {0};
  MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);  // BUG
  MPI_Win_fence(0, win);
#ifdef FIXED
  MPI_Win_free(&win);
#endif
  MPI_Finalize();
  return wrong;
}
