// Both ranks start their access epochs before they post, so each waits for the other's post.
// expect: deadlock
// ranks: 2
// modes: asan valgrind run
// says: to call MPI_Win_post
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, *cell;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int peer = 1 - rank;
  MPI_Group world, other;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &peer, &other);
  MPI_Win win;
  MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
#ifdef FIXED
  MPI_Win_post(other, 0, win);
  MPI_Win_start(other, 0, win);
#else
  MPI_Win_start(other, 0, win);  // BUG
  MPI_Win_post(other, 0, win);
#endif
  MPI_Put(&rank, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
  MPI_Win_complete(win);
  MPI_Win_wait(win);
  int wrong = *cell != peer;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
