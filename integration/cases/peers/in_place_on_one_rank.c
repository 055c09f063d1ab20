// Only rank 0 gives MPI_IN_PLACE to MPI_Allreduce, as it would to MPI_Reduce.
// expect: collective-mismatch
// ranks: 2
// modes: asan valgrind run
// says: MPI_IN_PLACE on rank 0, but not on rank 1
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, mine = 1, sum = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef FIXED
  rank = 0;
#endif
  MPI_Allreduce(rank == 0 ? MPI_IN_PLACE : &mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // BUG
  MPI_Finalize();
  return sum != 2;
}
