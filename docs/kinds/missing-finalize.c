// The program returns without MPI_Finalize.
// expect: missing-finalize
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);  // BUG
  MPI_Barrier(MPI_COMM_WORLD);
#ifdef FIXED
  MPI_Finalize();
#endif
  return 0;
}
