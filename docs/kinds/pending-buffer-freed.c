// A send buffer is freed before the wait.
// expect: pending-buffer-freed
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int* mine = calloc(4, sizeof(int));
  int theirs[4];
  MPI_Request request;
  MPI_Isend(mine, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(theirs, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(mine);
#else
  free(mine);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  return MPI_Finalize();
}
