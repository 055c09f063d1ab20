// One of two long messages does not fit its wildcard receive.
// expect: message-truncated
// ranks: 2
// modes: asan valgrind run
// says: has room for 400000 bytes, but the message from rank 0 has 800000
// says: MPI_Send at truncated_in_waitall.c:
#include <mpi.h>

enum { N = 100000 };
static double first[N], second[N];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, room = N;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  room = N / 2;
#endif
  MPI_Request requests[2];
  for (int tag = 0; rank == 0 && tag < 2; tag++) MPI_Send(first, N, MPI_DOUBLE, 1, tag, MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Irecv(first, N, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(second, room, MPI_DOUBLE, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[1]);  // BUG
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
