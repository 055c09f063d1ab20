// Under fences, a rank stores to its window between two messages, and the put waits only for the first.
// expect: rma-race
// ranks: 3
// modes: asan
// says: rank 0's store
#include <mpi.h>
#include <stddef.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, *cell;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
  MPI_Win_fence(0, win);
#ifdef FIXED
  const int awaited = 1;
#else
  const int awaited = 0;
#endif
  // Each message goes from rank 0 to rank 2 by way of rank 1.
  for (int round = 0; round < 2; round++) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && round == 1) *cell = 7;  // BUG
    if (rank > 0) MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, rank < 2 ? rank + 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    if (rank == 2 && round == awaited) MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);  // BUG
  }
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  return MPI_Finalize();
}
