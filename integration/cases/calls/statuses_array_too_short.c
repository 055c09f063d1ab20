// MPI_Waitall is given one status for two requests.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// flags: -w
// says: array_of_statuses needs
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 1, in;
  MPI_Request requests[2];
  MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Isend(&out, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
#ifdef FIXED
  MPI_Status statuses[2];
#else
  MPI_Status statuses[1];
#endif
  MPI_Waitall(2, requests, statuses);  // BUG
  MPI_Finalize();
  return 0;
}
