// A put sends floats, but describes the target as ints.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
// says: element 1 is MPI_FLOAT in the origin, but MPI_INT in the target
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  int* cells;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  for (int i = 0; i < 8; i++) cells[i] = 0;
#ifdef FIXED
  int values[2] = {1, 2};
  MPI_Datatype type = MPI_INT;
#else
  float values[2] = {1, 2};
  MPI_Datatype type = MPI_FLOAT;
#endif
  MPI_Win_fence(0, win);
  MPI_Put(values, 2, type, 1 - rank, 0, 2, MPI_INT, win);  // BUG
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
