// Three ranks of a ring all receive first, while a fourth is at work for a minute.
// expect: deadlock
// ranks: 4
// modes: asan valgrind run
// says: rank 2    MPI_Recv at ring_receives_first_while_one_computes.c:
// lacks: worked
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, token = 0, starter = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
  starter = -1;
  if (rank == 3) sleep(60), puts("worked");
#endif
  if (rank == starter) MPI_Send(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank < 3) MPI_Recv(&token, 1, MPI_INT, (rank + 2) % 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
  if (rank < 3 && rank != starter) MPI_Send(&token, 1, MPI_INT, (rank + 1) % 3, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
