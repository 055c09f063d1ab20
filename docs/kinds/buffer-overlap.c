// One array is both the input and the output of a reduction.
// expect: buffer-overlap
// ranks: 2
// modes: asan valgrind run
// status: nonzero
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double sums[4] = {1, 2, 3, 4};
#ifdef FIXED
  MPI_Allreduce(MPI_IN_PLACE, sums, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#else
  MPI_Allreduce(sums, sums, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);  // BUG
#endif
  return MPI_Finalize();
}
