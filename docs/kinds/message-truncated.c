// The receive is shorter than the message.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int values[8] = {0};
  if (rank == 0) {
    MPI_Send(values, 8, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
#ifdef FIXED
    MPI_Recv(values, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
    MPI_Recv(values, 4, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
#endif
  }
  return MPI_Finalize();
}
