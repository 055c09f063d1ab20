// Of two requested gets only the first is waited for before both results are read; a flush would do too.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind
// says: 'second'
// lacks: rma-race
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
  int first, second;
  MPI_Request requests[2];
  MPI_Win_lock_all(0, win);
  MPI_Rget(&first, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win, &requests[0]);
  MPI_Rget(&second, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, win, &requests[1]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  wrong = first;
  MPI_Put(&first, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
#ifdef FIXED
  MPI_Win_flush(1 - rank, win);
#endif
  wrong |= second;  // BUG
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
