// The last rank sends to a rank that does not exist.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
// says: from 0 to 1
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int theirs, left = rank == 0 ? MPI_PROC_NULL : 0;
#ifdef FIXED
  int right = rank == 1 ? MPI_PROC_NULL : rank + 1;
#else
  int right = rank + 1;
#endif
  MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &theirs, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  MPI_Finalize();
  return 0;
}
