// A large-count vector has one block more than its array.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// mpi: mpich
// says: vector(9, 1, 4, MPI_INT)
// lacks: seems to be in bytes
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#ifdef FIXED
  const MPI_Count rows = 8;
#else
  const MPI_Count rows = 9;
#endif
  MPI_Datatype column;
  MPI_Type_vector_c(rows, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  int *matrix = calloc(8 * 4, sizeof *matrix), copy[9];
  MPI_Sendrecv(matrix, 1, column, 0, 0, copy, 9, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  free(matrix);
  MPI_Type_free(&column);
  return MPI_Finalize();
}
