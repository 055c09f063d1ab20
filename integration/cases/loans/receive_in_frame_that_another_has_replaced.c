// A function posts a receive into its local and returns; a deeper function waits for it.
// expect: pending-buffer-freed
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>

static __attribute__((noinline)) void post(MPI_Request* request) {
#ifdef FIXED
  static
#endif
  int inbox[4];
  MPI_Irecv(inbox, 4, MPI_INT, 0, 0, MPI_COMM_SELF, request);  // BUG
  MPI_Cancel(request);
}

static __attribute__((noinline)) void finish(MPI_Request* request) {
  MPI_Status statuses[100];
  MPI_Wait(request, statuses);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  post(&request);
  finish(&request);
  MPI_Finalize();
  return 0;
}
