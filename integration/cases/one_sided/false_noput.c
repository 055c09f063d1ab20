// A fence promises that nobody will put to this window, and the other rank does.
// expect: epoch-violation
// ranks: 2
// modes: asan valgrind run
// says: asserts MPI_MODE_NOPUT
// says: rank 0 updates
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
  int promise = rank == 0 ? MPI_MODE_NOPUT : 0;
#else
  int promise = MPI_MODE_NOPUT;
#endif
  MPI_Win_fence(MPI_MODE_NOPRECEDE | promise, win);  // BUG
  if (rank == 0) MPI_Put(&rank, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
  MPI_Win_fence(MPI_MODE_NOSTORE | MPI_MODE_NOSUCCEED, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
