// One pair of ranks disagrees on the type of a block of a nonblocking w form.
// expect: collective-mismatch
// ranks: 3
// modes: asan valgrind run
// says: has MPI_FLOAT here, but MPI_INT on rank 0
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, counts[3] = {1, 1, 1}, places[3] = {0, 4, 8};
  _Alignas(4) char out[12] = {0}, in[12];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype sent[3] = {MPI_INT, MPI_INT, MPI_INT}, received[3] = {MPI_INT, MPI_INT, MPI_INT};
#ifndef FIXED
  if (rank == 2) received[0] = MPI_FLOAT;
#endif
  MPI_Request request;
  MPI_Ialltoallw(out, counts, places, sent, in, counts, places, received, MPI_COMM_WORLD, &request);  // BUG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
