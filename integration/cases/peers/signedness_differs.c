// Signed integers are received as unsigned ones, which is only a warning.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
// severity: warning
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, number = 5;
  unsigned natural = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) MPI_Send(&number, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
#ifdef FIXED
  if (rank == 1) MPI_Recv(&number, 1, MPI_INT32_T, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
  if (rank == 1) MPI_Recv(&natural, 1, MPI_UNSIGNED, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
#endif
  MPI_Finalize();
  return 0;
}
