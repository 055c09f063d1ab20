// Only the root allocates the buffer of a broadcast.
// expect: invalid-buffer
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef FIXED
  int* values = calloc(10, sizeof(int));
#else
  int* values = rank == 0 ? calloc(10, sizeof(int)) : NULL;
#endif
  MPI_Bcast(values, 10, MPI_INT, 0, MPI_COMM_WORLD);  // BUG
  free(values);
  return MPI_Finalize();
}
