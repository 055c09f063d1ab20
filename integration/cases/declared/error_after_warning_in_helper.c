// A helper that has earned a warning for a sign is then given floats as integers.
// expect: type-mismatch
// ranks: 1
// modes: asan valgrind run
// says: ERROR: MPISanitizer: type-mismatch
// options: disable=extent-mismatch
#include <mpi.h>

static void share(void* numbers) {
  MPI_Bcast(numbers, 4, MPI_INT, 0, MPI_COMM_WORLD);  // BUG
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#ifdef FIXED
  int counts[4] = {0}, weights[4] = {0};
#else
  unsigned counts[4] = {0};
  float weights[4] = {0};
#endif
  share(counts);
  share(weights);
  return MPI_Finalize();
}
