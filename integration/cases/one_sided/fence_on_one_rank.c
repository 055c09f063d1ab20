// Only the rank that has something to put calls the closing fence.
// expect: collective-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(&rank, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
#ifdef FIXED
  MPI_Win_fence(0, win);
#else
  if (rank == 0) MPI_Win_fence(0, win);  // BUG
#endif
  MPI_Win_free(&win);  // BUG
  MPI_Finalize();
  return wrong;
}
