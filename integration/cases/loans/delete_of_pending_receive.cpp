// A pending receive's array is deleted.
// expect: pending-buffer-freed
// ranks: 1
// modes: asan valgrind run
// says: to MPI_Irecv at
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double* inbox = new double[4];
  const double outbox[4] = {};
  MPI_Request request;
  MPI_Irecv(inbox, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(outbox, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  delete[] inbox;  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
