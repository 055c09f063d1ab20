// A truncation that the program handles is reported, and the program goes on with the library's error.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
// says: went on with MPI_ERR_TRUNCATE
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, values[4] = {0}, room = 4, class = MPI_SUCCESS;
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_get_errhandler(comm, &handler);
  if (handler != MPI_ERRORS_ARE_FATAL) return 1;
  MPI_Errhandler_free(&handler);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm, &rank);
#ifndef FIXED
  room = 2;
#endif
  for (int round = 0; round < 2; round++, room = 4) {
    if (rank == 0) MPI_Send(values, 4, MPI_INT, 1, 0, comm);
    if (rank == 1) MPI_Error_class(MPI_Recv(values, room, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE), &class);  // BUG
    if (class == MPI_ERR_TRUNCATE) puts("went on with MPI_ERR_TRUNCATE");
  }
  MPI_Finalize();
  return 0;
}
