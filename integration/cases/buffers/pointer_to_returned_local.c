// The buffer is a local array of a function that has returned.
// expect: invalid-buffer
// ranks: 1
// modes: asan valgrind run
// says: out of scope
// flags: -w
#include <mpi.h>

static __attribute__((noinline)) void prepare(int** result) {
#ifdef FIXED
  static
#endif
  int values[64] = {1, 2, 3, 4};
  *result = values;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int* values;
  int copy[4];
  prepare(&values);
  MPI_Sendrecv(values, 4, MPI_INT, 0, 0, copy, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Finalize();
  return 0;
}
