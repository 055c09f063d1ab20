// A message is too long for its receive, and the communicator's own handler hears of it.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
// says: handled 1
// mpi: mpich
#include <mpi.h>
#include <stdio.h>

static int handled;
static void count_error(MPI_Comm* comm, int* code, ...) { handled++; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, pair[2] = {0};
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  if (rank == 0) MPI_Send(pair, 2, MPI_INT, 1, 0, comm);
#ifdef FIXED
  if (rank == 1) MPI_Recv(pair, 2, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
#else
  if (rank == 1) MPI_Recv(pair, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);  // BUG
#endif
  printf("handled %d\n", handled);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&comm);
  return MPI_Finalize();
}
