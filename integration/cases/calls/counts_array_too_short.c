// MPI_Allgatherv has counts for one rank of two.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: recvcounts needs 8 bytes
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int all[2], starts[2] = {0, 1};
#ifdef FIXED
  int* counts = calloc(2, sizeof *counts);
#else
  int* counts = calloc(1, sizeof *counts);
#endif
  MPI_Allgatherv(&rank, 0, MPI_INT, all, counts, starts, MPI_INT, MPI_COMM_WORLD);  // BUG
  free(counts);
  MPI_Finalize();
  return 0;
}
