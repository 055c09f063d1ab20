// One rank calls a fence where the other calls a barrier.
// expect: deadlock
// ranks: 2
// modes: asan valgrind run
// says: MPI_Win_fence
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
#ifdef FIXED
  MPI_Win_fence(0, win);
#else
  if (rank == 0) MPI_Win_fence(0, win);  // BUG
#endif
  MPI_Barrier(MPI_COMM_WORLD);  // BUG
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
