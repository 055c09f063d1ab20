// MPI_Alltoallw is given its send displacements in elements, where it takes bytes.
// expect: extent-mismatch
// ranks: 2
// modes: asan valgrind run
// says: starts inside out[0]
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[2] = {1, 2}, in[2], ones[2] = {1, 1}, into[2] = {0, 4};
#ifdef FIXED
  int from[2] = {0, 4};
#else
  int from[2] = {0, 1};
#endif
  MPI_Datatype types[2] = {MPI_INT, MPI_INT};
  MPI_Alltoallw(out, ones, from, types, in, ones, into, types, MPI_COMM_WORLD);  // BUG
  MPI_Finalize();
  return 0;
}
