// The window is made on the pointer, not on its block. Nothing is touched yet, so the job goes on.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: MPI_Win_create exposes 56 bytes past the end of 'counters'
// says: pass counters, not &counters
// says: the window is freed
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Win win;
  int* counters = calloc(16, sizeof(int));
#ifdef FIXED
  MPI_Win_create(counters, 64, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
#else
  MPI_Win_create(&counters, 64, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);  // BUG
#endif
  MPI_Win_free(&win);
  puts("the window is freed");
  free(counters);
  MPI_Finalize();
  return 0;
}
