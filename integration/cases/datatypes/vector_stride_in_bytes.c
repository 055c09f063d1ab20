// A column's stride is the size of a row in bytes, but MPI_Type_vector counts elements.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: the stride seems to be in bytes
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double *matrix = calloc(8 * 5, sizeof *matrix), copy[8];
  MPI_Datatype column;
#ifdef FIXED
  MPI_Type_create_hvector(8, 1, 5 * sizeof(double), MPI_DOUBLE, &column);
#else
  MPI_Type_vector(8, 1, 5 * sizeof(double), MPI_DOUBLE, &column);
#endif
  MPI_Type_commit(&column);
  MPI_Sendrecv(matrix, 1, column, 0, 0, copy, 8, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  free(matrix);
  MPI_Type_free(&column);
  return MPI_Finalize();
}
