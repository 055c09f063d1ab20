// The large-count form of a broadcast is given a count past 2^31 for a small array.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// mpi: mpich
// says: 4294967296 bytes past the end
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char* bytes = calloc(1, 100);
#ifdef FIXED
  MPI_Count count = 100;
#else
  MPI_Count count = (1LL << 32) + 100;
#endif
  MPI_Bcast_c(bytes, count, MPI_BYTE, 0, MPI_COMM_WORLD);  // BUG
  free(bytes);
  MPI_Finalize();
  return 0;
}
