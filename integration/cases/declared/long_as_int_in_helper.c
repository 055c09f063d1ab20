// A heap array of long goes through a helper that takes void*, as MPI_INT, after calls that are right.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
// compiler: clang
// flags: -O2 -gdwarf-4
// says: 'totals'
// says: use MPI_LONG
#include <mpi.h>
#include <stdlib.h>
#ifdef FIXED
#define TOTAL MPI_LONG
#else
#define TOTAL MPI_INT
#endif
static int shared;
__attribute__((noinline)) static void share(void* data, int count, MPI_Datatype type) {
  shared += MPI_Bcast(data, count, type, 0, MPI_COMM_WORLD) == MPI_SUCCESS;  // BUG
}
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int* cells = calloc(8, sizeof *cells);
  long* totals = calloc(4, sizeof *totals);
  for (int step = 0; step < 3; step++) share(cells, 8, MPI_INT);
  share(totals, 4, TOTAL);
  free(totals);
  free(cells);
  MPI_Finalize();
  return shared != 4;
}
