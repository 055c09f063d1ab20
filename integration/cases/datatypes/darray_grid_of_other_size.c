// The process grid of a darray was made for another number of processes.
// expect: invalid-argument
// ranks: 1
// modes: asan valgrind run
// says: a grid of 4 processes for a size of 6
// status: nonzero
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int sizes[2] = {12, 12}, grid[2] = {2, 2};
  int blocks[2] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_BLOCK};
  int lengths[2] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG};
#ifdef FIXED
  grid[0] = 3;
#endif
  MPI_Datatype share;
  MPI_Type_create_darray(6, 1, 2, sizes, blocks, lengths, grid, MPI_ORDER_C, MPI_INT, &share);  // BUG
  MPI_Type_free(&share);
  return MPI_Finalize();
}
