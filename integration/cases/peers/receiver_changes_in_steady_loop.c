// The sender's loop never changes, but one of its messages is received as another type.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
// severity: error
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, whole = 1;
  float real = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 200; step++) {
#ifndef FIXED
    if (rank == 1 && step == 150) {
      MPI_Recv(&real, 1, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
      continue;
    }
#endif
    if (rank == 0) MPI_Send(&whole, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(&whole, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
