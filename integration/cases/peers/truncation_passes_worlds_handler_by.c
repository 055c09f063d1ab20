// A truncation on a communicator that returns its errors is no business of the world's handler.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
// says: failed 1, handled 0
// mpi: mpich
#include <mpi.h>
#include <stdio.h>

static int handled;
static void count_error(MPI_Comm* comm, int* code, ...) { handled++; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, error = MPI_SUCCESS, pair[2] = {0};
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  if (rank == 0) MPI_Send(pair, 2, MPI_INT, 1, 0, comm);
#ifdef FIXED
  if (rank == 1) error = MPI_Recv(pair, 2, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
#else
  if (rank == 1) error = MPI_Recv(pair, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);  // BUG
#endif
  if (rank == 1) printf("failed %d, handled %d\n", error != MPI_SUCCESS, handled);
  MPI_Comm_free(&comm);
  return MPI_Finalize();
}
