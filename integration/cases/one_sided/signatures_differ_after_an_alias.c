// A put's first members differ only in name, and its second in kind.
// expect: signature-mismatch
// ranks: 1
// modes: asan valgrind run
// says: element 2 is MPI_DOUBLE in the origin, but MPI_LONG in the target
#include <mpi.h>

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
  MPI_Datatype pair;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){first, second}, &pair);
  MPI_Type_commit(&pair);
  return pair;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  struct { long key; double weight; } entry = {1, 2};
  void* memory;
  MPI_Win window;
  MPI_Win_allocate(16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Datatype origin = pair_of(MPI_LONG, MPI_DOUBLE);
#ifdef FIXED
  MPI_Datatype target = pair_of(MPI_INT64_T, MPI_DOUBLE);
#else
  MPI_Datatype target = pair_of(MPI_INT64_T, MPI_LONG);
#endif
  MPI_Win_fence(0, window);
  MPI_Put(&entry, 1, origin, 0, 0, 1, target, window);  // BUG
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Type_free(&origin);
  MPI_Type_free(&target);
  return MPI_Finalize();
}
