// No fence opens the epoch.
// expect: epoch-violation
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
#ifdef FIXED
  MPI_Win_fence(0, window);
#endif
  MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // BUG
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
