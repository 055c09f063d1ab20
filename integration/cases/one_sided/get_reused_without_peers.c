// With peers=0, two pending gets fetch into one buffer. The ranks' windows differ in size, unknown to each other.
// expect: buffer-overlap
// ranks: 2
// modes: asan valgrind run
// options: peers=0
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, *cells, got[2];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  MPI_Win_allocate((rank == 0 ? 4 : 8) * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Win_post(world, 0, win);
  MPI_Win_start(world, 0, win);
  MPI_Put(&rank, 1, MPI_INT, 1, 6 + rank, 1, MPI_INT, win);
  MPI_Win_complete(win);
  MPI_Win_wait(win);
  int wrong = rank == 1 && cells[6] != 0;

  MPI_Win_fence(0, win);
  MPI_Get(&got[0], 1, MPI_INT, 1, 6, 1, MPI_INT, win);
#ifdef FIXED
  MPI_Get(&got[1], 1, MPI_INT, 1, 7, 1, MPI_INT, win);
#else
  MPI_Get(&got[0], 1, MPI_INT, 1, 7, 1, MPI_INT, win);  // BUG
#endif
  MPI_Win_fence(0, win);
#ifdef FIXED
  wrong |= got[0] != 0 || got[1] != 1;
#endif
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
