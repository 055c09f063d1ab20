// A target exposes its window to a rank that has nothing to put, and so skips its epoch.
// expect: deadlock
// ranks: 2
// modes: asan valgrind run
// says: waits for rank 1 to call MPI_Win_complete
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
  MPI_Group world, other;
  int peer = 1 - rank;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &peer, &other);
  if (rank == 0) MPI_Win_post(other, 0, win);
  if (rank == 0) MPI_Win_wait(win);  // BUG
#ifdef FIXED
  if (rank == 1) MPI_Win_start(other, 0, win);
  if (rank == 1) MPI_Win_complete(win);
#endif
  MPI_Win_free(&win);  // BUG
  MPI_Finalize();
  return wrong;
}
