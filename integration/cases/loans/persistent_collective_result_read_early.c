// The result of a persistent reduction is read between its start and its wait.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind
// mpi: mpich
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int mine = 1, *total = calloc(1, sizeof *total);
  MPI_Request request;
  MPI_Allreduce_init(&mine, total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  *total = 0;
  MPI_Start(&request);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  volatile int seen = *total;  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  free(total);
  MPI_Finalize();
  return 0;
}
