// A pending send's buffer is reallocated.
// expect: pending-buffer-freed
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char *text = calloc(16, 1), other[16] = "greetings";
  MPI_Request request;
  MPI_Isend(text, 16, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
  MPI_Recv(other, 16, MPI_CHAR, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
#ifdef FIXED
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  text = realloc(text, 4096);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(text);
  MPI_Finalize();
  return 0;
}
