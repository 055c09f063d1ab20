// The target reads its window between its post and its wait.
// expect: rma-race
// ranks: 2
// modes: asan valgrind
// says: load_while_exposed.c:27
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
  MPI_Put(&peer, 1, MPI_INT, peer, 1, 1, MPI_INT, win);  // BUG
  MPI_Win_complete(win);
#ifdef FIXED
  volatile int seen = cells[2];
#else
  volatile int seen = cells[1];
#endif
  MPI_Win_wait(win);
  wrong = seen != 0 || cells[1] != rank;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
