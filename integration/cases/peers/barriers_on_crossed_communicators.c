// The ranks enter the barriers of two communicators in different orders.
// expect: deadlock
// ranks: 5
// modes: asan valgrind run
// says: to join the collective
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, first = 0;
  MPI_Comm comms[2] = {MPI_COMM_WORLD};
  MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  first = rank == 3;
#endif
  MPI_Barrier(comms[first]);  // BUG
  MPI_Barrier(comms[1 - first]);
  MPI_Finalize();
  return 0;
}
