// The rank is asked for before MPI_Init.
// expect: invalid-argument
// ranks: 1
// modes: asan valgrind run
// says: before MPI_Init
#include <mpi.h>

int main(int argc, char** argv) {
  int rank, is_initialized;
  MPI_Initialized(&is_initialized);
#ifndef FIXED
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);  // BUG
#endif
  MPI_Init(&argc, &argv);
  return MPI_Finalize();
}
