// Libraries count an empty member towards the extent: 100, where the standard says 4.
// expect: library-extent
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype members[2] = {MPI_INT}, record;
  MPI_Type_contiguous(0, MPI_INT, &members[1]);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 100}, members, &record);
#ifdef FIXED
  MPI_Datatype unsized = record;
  MPI_Type_create_resized(unsized, 0, sizeof(int), &record);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&record);
  void* records = calloc(3, 100);
  MPI_Bcast(records, 3, record, 0, MPI_COMM_WORLD);  // BUG
  free(records);
  return MPI_Finalize();
}
