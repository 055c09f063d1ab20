// Sends that complete at once share the library's handle; each still ends by its own, round after round.
// expect: pending-buffer-access
// ranks: 2
// modes: asan
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, out[6] = {0}, in[7], flag, index, done, indices[6];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 50; round++) {
    MPI_Request requests[7];
    // The last is a receive whose message comes later, so a test of all ends none.
    for (int i = 0; i < 6; i++) MPI_Isend(&out[i], 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, &requests[i]);
    MPI_Irecv(&in[6], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[6]);
    for (int i = 0; i < 6; i++) MPI_Recv(&in[i], 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Testall(7, requests, &flag, MPI_STATUSES_IGNORE);
    if (flag) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Request_free(&requests[5]);
    MPI_Wait(&requests[4], MPI_STATUS_IGNORE);
    out[4]++;
    MPI_Waitany(2, &requests[2], &index, MPI_STATUS_IGNORE);
    out[2 + index]++;
#ifndef FIXED
    if (round == 49) out[3 - index] = -1;  // BUG
#endif
    for (done = 0; done != MPI_UNDEFINED;) MPI_Waitsome(6, requests, &done, indices, MPI_STATUSES_IGNORE);
    out[0]++, out[1]++, out[2]++, out[3]++;
    MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Waitall(7, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 7; i++)
      if (requests[i] != MPI_REQUEST_NULL) MPI_Abort(MPI_COMM_WORLD, 2);
  }
  return MPI_Finalize();
}
