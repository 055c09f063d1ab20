// The stride of a struct rests on an empty member, which by the standard counts for nothing.
// expect: library-extent
// ranks: 1
// modes: asan valgrind run
// severity: warning
// says: extent 16, but the standard says 4
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype spaced;
#ifdef FIXED
  MPI_Type_create_resized(MPI_INT, 0, 16, &spaced);
#else
  MPI_Datatype members[2] = {MPI_INT};
  MPI_Type_contiguous(0, MPI_INT, &members[1]);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 16}, members, &spaced);
  MPI_Type_free(&members[1]);
#endif
  MPI_Type_commit(&spaced);
  int table[12] = {0}, firsts[3];
  MPI_Sendrecv(table, 3, spaced, 0, 0, firsts, 3, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&spaced);
  return MPI_Finalize();
}
