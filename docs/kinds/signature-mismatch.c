// Integers are received as floats.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    int sent[2] = {1, 2};
    MPI_Send(sent, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
#ifdef FIXED
    int received[2];
    MPI_Recv(received, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
    float received[2];
    MPI_Recv(received, 2, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
#endif
  }
  return MPI_Finalize();
}
