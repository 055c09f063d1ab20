// After many equal messages, one site sends another type, which the receiver's loop does not expect.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
// says: sender    rank 0, MPI_Send at signature_changes_in_steady_loop.c:
// says: 1 x MPI_FLOAT (4 bytes)
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, whole = 1;
  float real = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 200; step++) {
#ifndef FIXED
    if (rank == 0 && step == 150) {
      MPI_Send(&real, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
      continue;
    }
#endif
    if (rank == 0) MPI_Send(&whole, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(&whole, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  }
  MPI_Finalize();
  return real != 1;
}
