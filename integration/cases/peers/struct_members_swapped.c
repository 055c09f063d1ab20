// Across an intercommunicator, the two sides list a struct's last two members in different orders.
// expect: signature-mismatch
// ranks: 3
// modes: asan valgrind run
// says: element 3, at byte 16: MPI_INT sent, MPI_FLOAT received
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, lengths[3] = {2, 1, 1};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half, across;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 2 ? 0 : 2, 7, &across);
  MPI_Aint places[3] = {0, 16, 20};
  MPI_Datatype members[3] = {MPI_DOUBLE, MPI_INT, MPI_FLOAT}, sample;
#ifndef FIXED
  if (rank == 2) members[1] = MPI_FLOAT, members[2] = MPI_INT;
#endif
  MPI_Type_create_struct(3, lengths, places, members, &sample);
  MPI_Type_commit(&sample);
  _Alignas(8) char bytes[48] = {0};
  if (rank == 1) MPI_Send(bytes, 2, sample, 0, 0, across);
  if (rank == 2) MPI_Recv(bytes, 2, sample, MPI_ANY_SOURCE, MPI_ANY_TAG, across, MPI_STATUS_IGNORE);  // BUG
  MPI_Barrier(across);
  MPI_Finalize();
  return 0;
}
