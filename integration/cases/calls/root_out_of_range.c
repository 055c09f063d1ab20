// The root is given as the number of ranks.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int value = 0;
#ifdef FIXED
  int root = 1;
#else
  int root = 2;
#endif
  MPI_Bcast(&value, 1, MPI_INT, root, MPI_COMM_WORLD);  // BUG
  MPI_Finalize();
  return 0;
}
