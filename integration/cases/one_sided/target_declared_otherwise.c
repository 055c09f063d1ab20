// Both ends of a put say MPI_INT, but the target's memory holds doubles.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
// says: field[2]
// says: but it is double
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  double field[4] = {0};
  MPI_Win_create(field, sizeof field, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
#ifdef FIXED
  double value = 1;
  MPI_Datatype type = MPI_DOUBLE;
#else
  int value = 1;
  MPI_Datatype type = MPI_INT;
#endif
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(&value, 1, type, 1, 2, 1, type, win);  // BUG
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
