// A wait brings up a truncation, and the program's handler counts the errors that it hears of.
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
  MPI_Errhandler handler;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  if (rank == 0) MPI_Send(pair, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
#ifdef FIXED
  if (rank == 1) MPI_Irecv(pair, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
#else
  if (rank == 1) MPI_Irecv(pair, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);  // BUG
#endif
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("handled %d\n", handled);
  return MPI_Finalize();
}
