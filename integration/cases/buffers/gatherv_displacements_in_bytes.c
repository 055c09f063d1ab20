// MPI_Allgatherv is given its displacements in bytes.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: in bytes where elements are meant
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int mine[3] = {0}, *all = calloc(6, sizeof *all), counts[2] = {3, 3};
#ifdef FIXED
  int starts[2] = {0, 3};
#else
  int starts[2] = {0, 3 * sizeof(int)};
#endif
  MPI_Allgatherv(mine, 3, MPI_INT, all, counts, starts, MPI_INT, MPI_COMM_WORLD);  // BUG
  free(all);
  MPI_Finalize();
  return 0;
}
