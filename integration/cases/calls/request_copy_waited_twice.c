// A copy of a request is waited for after the request has completed.
// expect: invalid-handle
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 1, in;
  MPI_Request request;
  MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Request copy = request;
  MPI_Send(&out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#ifdef FIXED
  copy = request;
#endif
  MPI_Wait(&copy, MPI_STATUS_IGNORE);  // BUG
  MPI_Finalize();
  return 0;
}
