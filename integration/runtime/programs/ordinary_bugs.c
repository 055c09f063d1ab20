/* Bugs that are ASan's and memcheck's to report, in memory that has been lent. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void overflow_beside_loan(char* block) {
  MPI_Request request;
  MPI_Irecv(block, 13, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
  block[13] = 1;
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(block);
}

static void lose_block(void) { memset(malloc(123), 0, 123); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (strcmp(argv[1], "overflow") == 0) overflow_beside_loan(malloc(13));
  if (strcmp(argv[1], "leak") == 0) lose_block();
  return MPI_Finalize();
}
