// Optimised code sums one column of a grid with loads that also take in the pending column beside it.
// expect: clean
// ranks: 1
// modes: asan valgrind run
// flags: -O3
#include <mpi.h>
#include <stdlib.h>

enum { ROWS = 64 };

static __attribute__((noinline)) void copy_column(float* restrict to, const float* restrict from) {
  for (int row = 0; row < ROWS; row++) to[row] = 2 * from[2 * row];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  float(*grid)[2] = calloc(ROWS + 1, sizeof *grid), edge[ROWS] = {0};
  MPI_Datatype column;
  MPI_Request ghost;
  MPI_Type_vector(ROWS, 1, 2, MPI_FLOAT, &column);
  MPI_Type_commit(&column);
  MPI_Irecv(&grid[0][0], 1, column, 0, 0, MPI_COMM_SELF, &ghost);
  copy_column(edge, &grid[0][1]);
  MPI_Send(edge, ROWS, MPI_FLOAT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&ghost, MPI_STATUS_IGNORE);
  MPI_Type_free(&column);
  free(grid);
  MPI_Finalize();
  return 0;
}
