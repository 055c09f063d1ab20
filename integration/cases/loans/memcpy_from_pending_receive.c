// A pending receive is copied, under Clang.
// expect: pending-buffer-access
// ranks: 1
// modes: asan valgrind
// compiler: clang
// flags: -gdwarf-4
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
  memcpy(other, text, argc + 8);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(text);
  MPI_Finalize();
  return 0;
}
