// Counts are summed that were never set to zero.
// expect: uninitialized-send
// ranks: 2
// modes: valgrind
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef FIXED
  int* counts = calloc(8, sizeof(int));
#else
  int* counts = malloc(8 * sizeof(int));
#endif
  int totals[8];
  counts[rank] = 1;
  MPI_Allreduce(counts, totals, 8, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // BUG
  free(counts);
  return MPI_Finalize();
}
