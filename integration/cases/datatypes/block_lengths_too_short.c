// A member was added to the struct's count, but not to its array of block lengths.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: array_of_blocklengths
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#ifdef FIXED
  const int known = 3;
#else
  const int known = 2;
#endif
  int* lengths = malloc(known * sizeof *lengths);
  for (int i = 0; i < known; i++) lengths[i] = 1;
  MPI_Aint offsets[3] = {0, 8, 12};
  MPI_Datatype members[3] = {MPI_DOUBLE, MPI_INT, MPI_INT}, record;
  MPI_Type_create_struct(3, lengths, offsets, members, &record);  // BUG
  MPI_Type_free(&record);
  free(lengths);
  return MPI_Finalize();
}
