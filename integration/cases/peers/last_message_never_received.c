// The sender's loop runs once more than the receiver's.
// expect: request-leak
// ranks: 2
// modes: asan valgrind run
// says: a message that rank 1 never received
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, value = 0, sends = 20;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  sends++;
#endif
  for (int i = 0; rank == 0 && i < sends; i++) MPI_Send(&value, 1, MPI_INT, 1, 3, MPI_COMM_WORLD);  // BUG
  for (int i = 0; rank == 1 && i < 20; i++) MPI_Recv(&value, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
