// Stores that messages put before puts: past receives from an earlier epoch, and backwards along a synchronous send.
// expect: clean
// ranks: 2
// modes: asan valgrind
#include <mpi.h>
#include <stddef.h>

static void send(int to, int tag) { MPI_Send(NULL, 0, MPI_INT, to, tag, MPI_COMM_WORLD); }
static void receive(int from, int tag) {
  MPI_Recv(NULL, 0, MPI_INT, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, *cell;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
  *cell = 0;
  // These take rank 0's first message of their tag, so the blocking receive gets its second.
  MPI_Request early[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  if (rank == 1) MPI_Irecv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, &early[0]);
  if (rank == 1) MPI_Irecv(NULL, 0, MPI_INT, 0, 2, MPI_COMM_WORLD, &early[1]);

  MPI_Win_fence(0, win);
  if (rank == 0) send(1, 1), *cell = 1, send(1, 1);
  if (rank == 1) receive(0, 1), MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);

  MPI_Win_fence(0, win);
  if (rank == 0) send(1, 2), *cell = 2, send(1, 3);
  if (rank == 1) receive(0, 3), MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);

  MPI_Win_fence(0, win);
  if (rank == 0) *cell = 3, receive(1, 4);
  if (rank == 1) {
    MPI_Ssend(NULL, 0, MPI_INT, 0, 4, MPI_COMM_WORLD);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  }

  MPI_Win_fence(0, win);
  MPI_Waitall(2, early, MPI_STATUSES_IGNORE);
  MPI_Win_free(&win);
  return MPI_Finalize();
}
