// The index of a cell past 2^31 is kept in an int, and turns negative.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: is 2500000000 wrapped past 2^31
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const long first_global = 2499999990, wanted = 2500000000;
  int *cells = calloc(16, sizeof *cells), copy[2];
#ifdef FIXED
  int places[2] = {0, (int)(wanted - first_global)};
#else
  int places[2] = {0, (int)wanted};
#endif
  MPI_Datatype picked;
  MPI_Type_create_indexed_block(2, 1, places, MPI_INT, &picked);
  MPI_Type_commit(&picked);
  MPI_Sendrecv(cells, 1, picked, 0, 0, copy, 2, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  free(cells);
  MPI_Type_free(&picked);
  return MPI_Finalize();
}
