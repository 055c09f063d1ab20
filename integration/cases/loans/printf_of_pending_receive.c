// A pending receive is printed.
// expect: pending-buffer-access
// ranks: 1
// modes: asan valgrind
// says: to MPI_Irecv at
// lacks: Invalid read
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char *text = calloc(16, 1), other[16] = "greetings";
  MPI_Request request;
  MPI_Irecv(text, 16, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(other, 16, MPI_CHAR, 0, 0, MPI_COMM_SELF);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  printf("[%s]\n", text);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(text);
  MPI_Finalize();
  return 0;
}
