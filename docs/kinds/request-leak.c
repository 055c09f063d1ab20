// A send is never waited for.
// expect: request-leak
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int theirs;
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);  // BUG
  MPI_Recv(&theirs, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  return MPI_Finalize();
}
