// The last cell is addressed as if the array counted from 1.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: 8 bytes past the end
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double* cells = calloc(4, sizeof *cells);
#ifdef FIXED
  double* last = &cells[3];
#else
  double* last = &cells[4];
#endif
  MPI_Bcast(last, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);  // BUG
  free(cells);
  MPI_Finalize();
  return 0;
}
