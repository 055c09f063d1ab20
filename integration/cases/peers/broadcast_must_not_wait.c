// The root sends after its broadcasts what the other rank receives before them.
// expect: potential-deadlock
// ranks: 2
// modes: asan valgrind run
// severity: warning
// says: finished
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, value = 0, other = 0, receives_first = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  receives_first = 1;
#endif
  for (int step = 0; step < 100; step++) {
    if (rank == 1 && receives_first) MPI_Recv(&other, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);  // BUG
    if (rank == 1 && !receives_first) MPI_Recv(&other, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) MPI_Send(&other, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  puts("finished");
  return 0;
}
