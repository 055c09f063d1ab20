// A neighbourhood gather on a ring has room for one neighbour, not two.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm ring;
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
#ifdef FIXED
  int* theirs = calloc(2, sizeof *theirs);
#else
  int* theirs = calloc(1, sizeof *theirs);
#endif
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, theirs, 1, MPI_INT, ring);  // BUG
  free(theirs);
  MPI_Comm_free(&ring);
  MPI_Finalize();
  return 0;
}
