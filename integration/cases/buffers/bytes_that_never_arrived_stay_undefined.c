// A short message defines only its own bytes of a long, pending receive, whose rest is then summed.
// expect: uninitialized-send
// ranks: 2
// modes: valgrind
// says: element 30002 of 30002
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  enum { SENT = 30000, ROOM = 40000 };
  int *out = calloc(SENT, sizeof *out), *in = malloc(ROOM * sizeof *in);
  in[SENT] = 1;
  MPI_Request request;
  MPI_Irecv(in, ROOM, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out, SENT, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#ifdef FIXED
  int count = SENT + 1;
#else
  int count = SENT + 2;
#endif
  MPI_Allreduce(MPI_IN_PLACE, in, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // BUG
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
