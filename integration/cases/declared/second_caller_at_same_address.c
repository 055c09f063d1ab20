// A helper gets one stack address from two callers, and the second has another type there.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

#ifdef FIXED
typedef double weight;
#else
typedef long weight;
#endif

static void share(void* values) {
  MPI_Bcast(values, 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);  // BUG
}

static void share_lengths(void) {
  double lengths[4] = {0};
  share(lengths);
}

static void share_weights(void) {
  weight weights[4] = {0};
  share(weights);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int round = 0; round < 20; round++) share_lengths();
  share_weights();
  return MPI_Finalize();
}
