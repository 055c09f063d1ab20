// A strided put defines every other element of a fresh block, and the target reduces one between them.
// expect: uninitialized-send
// ranks: 2
// modes: valgrind
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int *cells = malloc(8 * sizeof(int)), *fetched = malloc(2 * sizeof(int)), values[4] = {1, 2, 3, 4}, sum;
  MPI_Datatype every_other;
  MPI_Type_vector(4, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  MPI_Win_create(cells, 8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Put(values, 4, MPI_INT, 1 - rank, 0, 1, every_other, win);
  MPI_Win_fence(0, win);
  MPI_Get(fetched, 1, MPI_INT, 1 - rank, 6, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
#ifdef FIXED
  int index = 2;
#else
  int index = 3;
#endif
  MPI_Allreduce(&cells[index], &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // BUG
  if (sum != 4 || fetched[0] != 4) wrong = 1;
  free(cells);
  free(fetched);
  MPI_Finalize();
  return wrong;
}
