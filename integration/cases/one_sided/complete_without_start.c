// An origin completes its epoch twice.
// expect: epoch-violation
// ranks: 2
// modes: asan valgrind run
// says: without an MPI_Win_start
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
  MPI_Win_post(other, 0, win);
  MPI_Win_start(other, 0, win);
  MPI_Put(&peer, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
  MPI_Win_complete(win);
#ifndef FIXED
  MPI_Win_complete(win);  // BUG
#endif
  for (int done = 0; !done;) MPI_Win_test(win, &done);
  wrong = cells[0] != rank;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
