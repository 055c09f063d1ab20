// All that MPI_Type_get_contents returns is freed, even a predefined datatype.
// expect: invalid-handle
// ranks: 1
// modes: asan valgrind run
// says: predefined datatype
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype row, part;
  MPI_Type_contiguous(4, MPI_INT, &row);
  int count;
  MPI_Aint unused;
  MPI_Type_get_contents(row, 1, 0, 1, &count, &unused, &part);
#ifndef FIXED
  MPI_Type_free(&part);  // BUG
#endif
  MPI_Type_free(&row);
  return MPI_Finalize();
}
