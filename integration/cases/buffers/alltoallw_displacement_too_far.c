// One byte displacement of MPI_Alltoallw leaves the receive array.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[2] = {1, 2}, *in = calloc(2, sizeof *in), ones[2] = {1, 1}, from[2] = {0, 4};
#ifdef FIXED
  int into[2] = {0, 4};
#else
  int into[2] = {0, 8};
#endif
  MPI_Datatype types[2] = {MPI_INT, MPI_INT};
  MPI_Alltoallw(out, ones, from, types, in, ones, into, types, MPI_COMM_WORLD);  // BUG
  free(in);
  MPI_Finalize();
  return 0;
}
