// A rank locks its own window, and puts to the other's.
// expect: epoch-violation
// ranks: 2
// modes: asan valgrind run
// says: the epoch is for other ranks: MPI_Win_lock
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
#ifdef FIXED
  int locked = 1 - rank;
#else
  int locked = rank;
#endif
  MPI_Win_lock(MPI_LOCK_SHARED, locked, 0, win);
  MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);  // BUG
  MPI_Win_unlock(locked, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
