// A strided put fits the origin's own window, but not the target's smaller one, whose unit differs too.
// expect: window-overflow
// ranks: 2
// modes: asan valgrind run
// says: 8 bytes past the end of rank 1's window
// says: 48 bytes on rank 1, in units of 8
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  double *cells, values[3] = {1, 2, 3};
  MPI_Win_allocate(rank == 0 ? 800 : 48, rank == 0 ? 1 : 8, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  MPI_Datatype every_other;
  MPI_Type_vector(3, 1, 2, MPI_DOUBLE, &every_other);
  MPI_Type_commit(&every_other);
#ifdef FIXED
  MPI_Aint first = 1;
#else
  MPI_Aint first = 2;
#endif
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(values, 3, MPI_DOUBLE, 1, first, 1, every_other, win);  // BUG
  MPI_Win_fence(0, win);
  wrong = rank == 1 && cells[5] != 3;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
