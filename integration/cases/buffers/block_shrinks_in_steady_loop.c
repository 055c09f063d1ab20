// After many sound rounds, realloc shrinks the block in place and the count stays.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int count = 100;
  void* cells = calloc(count, sizeof(double));
  for (int round = 0; round < 20; round++) {
    if (round == 19) {
      cells = realloc(cells, 99 * sizeof(double));
#ifdef FIXED
      count = 99;
#endif
    }
    MPI_Bcast(cells, count, MPI_DOUBLE, 0, MPI_COMM_SELF);  // BUG
  }
  free(cells);
  return MPI_Finalize();
}
