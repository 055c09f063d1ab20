// A datatype is used before it is committed.
// expect: invalid-handle
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int values[3] = {1, 2, 3};
  MPI_Datatype triple;
  MPI_Type_contiguous(3, MPI_INT, &triple);
#ifdef FIXED
  MPI_Type_commit(&triple);
#endif
  MPI_Bcast(values, 1, triple, 0, MPI_COMM_WORLD);  // BUG
  MPI_Type_free(&triple);
  return MPI_Finalize();
}
