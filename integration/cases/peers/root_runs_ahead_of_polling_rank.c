// A rank polls for a message that the root sends after a broadcast: no cycle can be proven, and none may be caused.
// expect: clean
// ranks: 3
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, value = 0, is_there = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request = MPI_REQUEST_NULL;
  const double begin = MPI_Wtime();
  // It gives up in time, so the program is correct also where a broadcast synchronises.
  while (rank == 2 && !is_there && MPI_Wtime() - begin < 60) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
  MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Isend(&value, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &request);
  if (rank == 2) MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return rank == 2 && !is_there;
}
