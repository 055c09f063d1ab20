// A callback of the old C++ bindings, which have a calling convention of their own, changes its input.
// expect: user-op-misuse
// ranks: 1
// modes: asan valgrind run
// mpi: mpich
// says: 4 x MPI_INT
#include <mpi.h>

static void add(const void* in, void* inout, int length, const MPI::Datatype& type) {  // BUG
  int* from = static_cast<int*>(const_cast<void*>(in));
  for (int i = 0; i < length && type == MPI::INT; i++) static_cast<int*>(inout)[i] += from[i];
#ifndef FIXED
  from[0] = 0;
#endif
}

int main(int argc, char** argv) {
  MPI::Init(argc, argv);
  MPI::Op op;
  op.Init(add, true);
  int ones[4] = {1, 1, 1, 1}, total[4] = {};
  MPI_Reduce_local(ones, total, 4, MPI_INT, op);
  op.Free();
  MPI::Finalize();
  return total[3] != 1;
}
