// The target frees its window's memory, and a put under a lock arrives afterwards.
// expect: pending-buffer-freed
// ranks: 2
// modes: asan run
// says: ERROR: MPISanitizer: pending-buffer-freed: MPI_Win_free finds the window's memory gone
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells = calloc(8, sizeof(int));
  MPI_Win_create(cells, 8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
#ifndef FIXED
  if (rank == 1) free(cells), cells = NULL;  // BUG
#endif
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    MPI_Put(&rank, 1, MPI_INT, 1, 7, 1, MPI_INT, win);
    MPI_Win_unlock(1, win);
  }
  MPI_Win_free(&win);  // BUG
  free(cells);
  MPI_Finalize();
  return 0;
}
