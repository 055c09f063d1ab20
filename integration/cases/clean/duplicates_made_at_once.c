// A communicator is duplicated and split while its nonblocking duplicates are still being made.
// expect: clean
// ranks: 3
// modes: run
// mpi: openmpi
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm copies[3];
  MPI_Request request;
  MPI_Comm_idup(MPI_COMM_WORLD, &copies[0], &request);
  MPI_Comm_dup(MPI_COMM_WORLD, &copies[1]);
  MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &copies[2]);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 3; i++) {
    MPI_Barrier(copies[i]);
    MPI_Comm_free(&copies[i]);
  }
  return MPI_Finalize();
}
