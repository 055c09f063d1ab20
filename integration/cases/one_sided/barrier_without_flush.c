// A barrier tells the target that a put is there, but no flush has completed it.
// expect: rma-race
// ranks: 2
// modes: asan
// says: load by rank 1
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  int value = 7;
  MPI_Win_lock_all(0, win);
  if (rank == 0) MPI_Put(&value, 1, MPI_INT, 1, 2, 1, MPI_INT, win);  // BUG
#ifdef FIXED
  MPI_Win_flush_all(win);
#endif
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(win);
  wrong = rank == 1 && cells[2] != 7;
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
