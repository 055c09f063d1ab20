// A pending row and a pending column of ghost cells cross in one corner.
// expect: buffer-overlap
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  float grid[6][6] = {{0}}, edge[5] = {0};
  MPI_Datatype column;
  MPI_Type_vector(5, 1, 6, MPI_FLOAT, &column);
  MPI_Type_commit(&column);
  MPI_Request ghosts[2];
  MPI_Irecv(&grid[0][0], 1, column, 0, 0, MPI_COMM_SELF, &ghosts[0]);
#ifdef FIXED
  float* row = &grid[4][1];
#else
  float* row = &grid[4][0];
#endif
  MPI_Irecv(row, 5, MPI_FLOAT, 0, 1, MPI_COMM_SELF, &ghosts[1]);  // BUG
  for (int tag = 0; tag < 2; tag++) MPI_Send(edge, 5, MPI_FLOAT, 0, tag, MPI_COMM_SELF);
  MPI_Waitall(2, ghosts, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
  MPI_Finalize();
  return 0;
}
