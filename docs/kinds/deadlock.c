// Both ranks receive before they send.
// expect: deadlock
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int theirs, peer = 1 - rank;
#ifdef FIXED
  MPI_Sendrecv(&rank, 1, MPI_INT, peer, 0, &theirs, 1, MPI_INT, peer, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
#else
  MPI_Recv(&theirs, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  MPI_Send(&rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
#endif
  return MPI_Finalize();
}
