// One rank of a subcommunicator skips its reduction and reaches MPI_Finalize.
// expect: collective-mismatch
// ranks: 4
// modes: asan valgrind run
// says: MPI_Allreduce meets MPI_Finalize on rank 3
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, sum = 1, skips = 0;
  MPI_Comm workers;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &workers);
#ifndef FIXED
  skips = rank == 3;
#endif
  if (!skips) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, workers);  // BUG
  MPI_Comm_free(&workers);
  MPI_Finalize();
  return 0;
}
