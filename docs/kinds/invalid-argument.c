// The last rank's neighbour does not exist.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size, from_left;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
#ifdef FIXED
  int right = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
#else
  int right = rank + 1;
#endif
  if (rank > 0) MPI_Recv(&from_left, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Send(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD);  // BUG
  return MPI_Finalize();
}
