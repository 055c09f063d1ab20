// Both ranks put into the same slot.
// expect: rma-race
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int* slots;
  MPI_Win window;
  MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &slots, &window);
  MPI_Win_fence(0, window);
#ifdef FIXED
  MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);
#else
  MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);  // BUG
#endif
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
