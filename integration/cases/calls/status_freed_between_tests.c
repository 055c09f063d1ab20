// A loop of tests goes on with a status that it has freed.
// expect: invalid-buffer
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int value, is_done;
  MPI_Request request;
  MPI_Status* status = malloc(sizeof *status);
  MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  for (int round = 0; round < 10; round++) {
#ifndef FIXED
    if (round == 9) free(status);
#endif
    MPI_Test(&request, &is_done, status);  // BUG
  }
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#ifdef FIXED
  free(status);
#endif
  return MPI_Finalize();
}
