// Two sends share one request variable, so the first is never waited for.
// expect: request-leak
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static int out[2], in[2];
  MPI_Request request;
  MPI_Isend(&out[0], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);  // BUG
  MPI_Recv(&in[0], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  MPI_Isend(&out[1], 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &request);
  MPI_Recv(&in[1], 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
