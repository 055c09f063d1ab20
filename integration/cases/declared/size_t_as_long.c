// A size_t is reduced as MPI_LONG: the bits are right until they reach the sign.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
// severity: warning
// flags: -O2
// says: use MPI_UNSIGNED_LONG for size_t
#include <mpi.h>
#include <stddef.h>
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  size_t cells = 5;
#ifdef FIXED
  MPI_Allreduce(MPI_IN_PLACE, &cells, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
#else
  MPI_Allreduce(MPI_IN_PLACE, &cells, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);  // BUG
#endif
  MPI_Finalize();
  return cells != 10;
}
