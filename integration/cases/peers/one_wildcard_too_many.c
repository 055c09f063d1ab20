// The master expects a result from itself too; the last worker is slow, which is no deadlock.
// expect: deadlock
// ranks: 3
// modes: asan valgrind run
// says: will communicate no more
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, results[3], expected = 2;
  MPI_Request requests[3];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  expected = 3;
#endif
  if (rank == 2) usleep(1500000);
  if (rank != 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    for (int i = 0; i < expected; i++) MPI_Irecv(&results[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitall(expected, requests, MPI_STATUSES_IGNORE);  // BUG
  }
  MPI_Finalize();
  return 0;
}
