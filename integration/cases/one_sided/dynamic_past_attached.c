// A put runs past the end of what the target has attached since the last synchronisation.
// expect: window-overflow
// ranks: 2
// modes: asan valgrind run
// says: target_disp is byte 4 of 16 bytes attached
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int *block = calloc(8, sizeof(int)), values[4] = {1, 2, 3, 4};
  MPI_Aint mine, theirs;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_attach(win, block, 4 * sizeof(int));
  MPI_Get_address(block, &mine);
  MPI_Sendrecv(&mine, 1, MPI_AINT, 1 - rank, 0, &theirs, 1, MPI_AINT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#ifndef FIXED
  theirs += sizeof(int);
#endif
  MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win);
  MPI_Put(values, 4, MPI_INT, 1 - rank, theirs, 4, MPI_INT, win);  // BUG
  MPI_Win_unlock(1 - rank, win);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_detach(win, block);
  wrong = block[3] != 4;
  free(block);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
