// Two ranks increment a counter by a get and a put, under shared locks.
// expect: rma-race
// ranks: 2
// modes: asan valgrind run
// says: bytes 12 to 15: cells[3]
// says: by rank 0 under a shared lock at lost_update.c
// says: by rank 1 under a shared lock at lost_update.c
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
#ifdef FIXED
  int type = MPI_LOCK_EXCLUSIVE;
#else
  int type = MPI_LOCK_SHARED;
#endif
  int count;
  MPI_Win_lock(type, 0, 0, win);
  MPI_Get(&count, 1, MPI_INT, 0, 3, 1, MPI_INT, win);  // BUG
  MPI_Win_flush(0, win);
  count++;
  MPI_Put(&count, 1, MPI_INT, 0, 3, 1, MPI_INT, win);  // BUG
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
