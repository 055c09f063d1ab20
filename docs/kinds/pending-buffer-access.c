// A value is read before its receive has completed.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int theirs = -1;
  MPI_Request request;
  MPI_Irecv(&theirs, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("%d\n", theirs);
#else
  printf("%d\n", theirs);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  return MPI_Finalize();
}
