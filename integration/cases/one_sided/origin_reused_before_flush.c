// A loop changes a put's origin buffer before anything has completed the put.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind run
// says: MPI_Put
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
  int value = 0;
  MPI_Win_lock_all(0, win);
  for (int i = 0; i < 4; i++) {
    value = i + 1;  // BUG
    MPI_Put(&value, 1, MPI_INT, 1 - rank, i, 1, MPI_INT, win);
#ifdef FIXED
    MPI_Win_flush_local(1 - rank, win);
#endif
  }
  MPI_Win_unlock_all(win);  // BUG
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
