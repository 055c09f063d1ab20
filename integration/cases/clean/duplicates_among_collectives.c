// Nonblocking duplicates and reductions are started in turn, more than the library sends at once.
// expect: clean
// ranks: 5
// modes: run
// mpi: openmpi
#include <mpi.h>

enum { rounds = 12, depth = 24 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int size, wrong = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int round = 0; round < rounds; round++) {
    MPI_Comm copies[depth];
    MPI_Request requests[2 * depth];
    int shares[depth], sums[depth];
    for (int i = 0; i < depth; i++) {
      shares[i] = i;
      MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &requests[2 * i]);
      MPI_Iallreduce(&shares[i], &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[2 * i + 1]);
    }
    MPI_Waitall(2 * depth, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < depth; i++) {
      wrong |= sums[i] != i * size;
      MPI_Comm_free(&copies[i]);
    }
  }
  MPI_Finalize();
  return wrong;
}
