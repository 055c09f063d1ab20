// Each rank names itself as the root.
// expect: collective-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int steps = rank == 0 ? 100 : 0;
#ifdef FIXED
  MPI_Bcast(&steps, 1, MPI_INT, 0, MPI_COMM_WORLD);
#else
  MPI_Bcast(&steps, 1, MPI_INT, rank, MPI_COMM_WORLD);  // BUG
#endif
  return MPI_Finalize();
}
