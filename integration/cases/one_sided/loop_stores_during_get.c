// The owner refills its window in a loop, while the other rank gets an element from the middle.
// expect: rma-race
// ranks: 2
// modes: asan valgrind
// says: table[5]
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int *table = calloc(8, sizeof(int)), fetched = 0;
  MPI_Win_create(table, 8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < 8; i++) table[i] = i + 1;
#ifdef FIXED
  MPI_Win_fence(0, win);
#endif
  MPI_Get(&fetched, 1, MPI_INT, 1 - rank, 5, 1, MPI_INT, win);  // BUG
  MPI_Win_fence(0, win);
  wrong = fetched != 6;
  MPI_Win_free(&win);
  free(table);
  MPI_Finalize();
  return wrong;
}
