// Of three sends that all finish at once, the one that is changed is not the one waited for.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int values[3] = {1, 2, 3};
  MPI_Request sends[3];
  for (int i = 0; i < 3; i++) MPI_Isend(&values[i], 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, &sends[i]);
  int theirs;
  for (int i = 0; i < 3; i++) MPI_Recv(&theirs, 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&sends[2], MPI_STATUS_IGNORE);
#ifdef FIXED
  int changed = 2;
#else
  int changed = 1;
#endif
  values[changed] = 9;  // BUG
  MPI_Waitall(3, sends, MPI_STATUSES_IGNORE);  // BUG
  MPI_Finalize();
  return 0;
}
