// A struct is built from a copy of a handle that has been freed.
// expect: invalid-handle
// ranks: 1
// modes: asan valgrind run
// says: by MPI_Type_contiguous
// says: by MPI_Type_free
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype triple, particle;
  MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
  MPI_Datatype members[2] = {triple, MPI_INT};
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {0, 24};
#ifndef FIXED
  MPI_Type_free(&triple);
#endif
  MPI_Type_create_struct(2, lengths, offsets, members, &particle);  // BUG
#ifdef FIXED
  MPI_Type_free(&triple);
#endif
  MPI_Type_free(&particle);
  return MPI_Finalize();
}
