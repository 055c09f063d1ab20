// A loop puts an array element by element, and one from the middle is cleared before the fence.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind run
// says: 'values'
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
  int values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  MPI_Win_fence(0, win);
  for (int i = 0; i < 7; i++) MPI_Put(&values[i], 1, MPI_INT, 1 - rank, i, 1, MPI_INT, win);
#ifdef FIXED
  values[7] = 0;
#else
  values[5] = 0;  // BUG
#endif
  MPI_Win_fence(0, win);  // BUG
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
