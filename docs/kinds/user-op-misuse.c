// A reduction callback adds into its input.
// expect: user-op-misuse
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

static void add(void* in, void* inout, int* length, MPI_Datatype* type) {  // BUG
  int *from = in, *to = inout;
#ifdef FIXED
  for (int i = 0; i < *length; ++i) to[i] += from[i];
#else
  for (int i = 0; i < *length; ++i) to[i] = from[i] += to[i];  // BUG
#endif
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Op op;
  MPI_Op_create(add, 1, &op);  // BUG
  int values[2] = {1, 2}, sums[2];
  MPI_Allreduce(values, sums, 2, MPI_INT, op, MPI_COMM_WORLD);  // BUG
  MPI_Op_free(&op);
  return MPI_Finalize();
}
