// Conflicting accesses that a message, a polled flag, an atomic flag and an exclusive lock each put in order.
// expect: clean
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  enum { DATA, FLAG, TICKET, FRESH, SIZE };
  int *cells = malloc(SIZE * sizeof(int)), one = 1, seen = 0;
  cells[DATA] = cells[FLAG] = cells[TICKET] = 0;
  MPI_Win_create(cells, SIZE * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);

  if (rank == 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Put(&one, 1, MPI_INT, 1, DATA, 1, MPI_INT, win);
  if (rank == 0) MPI_Put(&one, 1, MPI_INT, 1, FRESH, 1, MPI_INT, win);
  MPI_Win_flush(1, win);
  if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Win_sync(win);
  if (rank == 1 && cells[FRESH] != 1) wrong = 1;
  MPI_Barrier(MPI_COMM_WORLD);

  if (rank == 0) {
    MPI_Put(&one, 1, MPI_INT, 1, DATA, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    MPI_Put(&one, 1, MPI_INT, 1, FLAG, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
  } else {
    while (*(volatile int*)&cells[FLAG] == 0) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &seen, MPI_STATUS_IGNORE);
    cells[DATA] = cells[FLAG] = 0;
    MPI_Win_sync(win);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  for (seen = 0; rank == 1 && seen == 0; MPI_Win_flush(0, win))
    MPI_Fetch_and_op(NULL, &seen, MPI_INT, 0, TICKET, MPI_NO_OP, win);
  MPI_Put(&rank, 1, MPI_INT, 0, DATA, 1, MPI_INT, win);
  MPI_Win_flush(0, win);
  MPI_Accumulate(&one, 1, MPI_INT, 0, TICKET, 1, MPI_INT, rank == 0 ? MPI_SUM : MPI_REPLACE, win);
  MPI_Win_unlock_all(win);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  if (rank == 0) cells[DATA]++;
  if (rank == 1) MPI_Put(&one, 1, MPI_INT, 0, DATA, 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
  free(cells);
  MPI_Finalize();
  return wrong;
}
