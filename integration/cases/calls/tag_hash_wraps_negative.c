// A tag hashed from a block number wraps to a negative value, outside the range from 0 to MPI_TAG_UB.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
// says: wrapped past 2^31
#include <mpi.h>

static int tag_for(unsigned block) {
#ifdef FIXED
  return block * 100003u % 32768;
#else
  return (int)(block * 100003u);
#endif
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, theirs = -1, tag = tag_for(30000);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, tag, &theirs, 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  MPI_Finalize();
  return theirs != 1 - rank;
}
