// A datatype nested 1,000 deep is still checked, and one past the limit is left alone.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

static MPI_Datatype nested(int depth) {
  MPI_Datatype type;
  MPI_Type_vector(4, 1, 2, MPI_INT, &type);
  for (int level = 1; level < depth; level++) {
    MPI_Datatype inner = type;
    MPI_Type_contiguous(1, inner, &type);
    MPI_Type_free(&inner);
  }
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype deep = nested(1000), too_deep = nested(5000);
  int roomy[7] = {0}, copy[4];
  MPI_Sendrecv(roomy, 1, too_deep, 0, 0, copy, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
#ifdef FIXED
  int* values = calloc(7, sizeof *values);
#else
  int* values = calloc(6, sizeof *values);
#endif
  MPI_Sendrecv(values, 1, deep, 0, 0, copy, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  free(values);
  MPI_Type_free(&deep);
  MPI_Type_free(&too_deep);
  return MPI_Finalize();
}
