// An array of long is sent as MPI_INT.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  long sizes[4] = {1, 2, 3, 4};
#ifdef FIXED
  MPI_Bcast(sizes, 4, MPI_LONG, 0, MPI_COMM_WORLD);
#else
  MPI_Bcast(sizes, 4, MPI_INT, 0, MPI_COMM_WORLD);  // BUG
#endif
  return MPI_Finalize();
}
