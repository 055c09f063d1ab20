// A size past 2^31 is passed as an int.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
// says: 3000000000 does not fit
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char byte = 0;
#ifdef FIXED
  long size = 1;
#else
  long size = 3000000000;
#endif
  MPI_Bcast(&byte, (int)size, MPI_CHAR, 0, MPI_COMM_WORLD);  // BUG
  MPI_Finalize();
  return 0;
}
