// A rank gets into a part of its own window that the other rank reads in the same epoch.
// expect: rma-race
// ranks: 2
// modes: asan valgrind run
// says: cells[3]
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
#ifdef FIXED
  int ghost = 4;
#else
  int ghost = 3;
#endif
  MPI_Win_fence(0, win);
  MPI_Get(&cells[ghost], 4, MPI_INT, 1 - rank, 0, 4, MPI_INT, win);  // BUG
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
