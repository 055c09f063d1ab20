// Under MPI_THREAD_MULTIPLE, MPICH reports a truncation with its own lock held.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
// mpi: mpich
#include <mpi.h>

int main(int argc, char** argv) {
  int provided, rank, values[4] = {0}, room = 4;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  room = 2;
#endif
  if (rank == 0) MPI_Send(values, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(values, room, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  MPI_Finalize();
  return 0;
}
