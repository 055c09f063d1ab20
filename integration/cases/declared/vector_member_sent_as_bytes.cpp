// A struct that holds a std::vector is sent as bytes.
// expect: type-mismatch
// ranks: 2
// modes: asan valgrind run
// says: pass cell.neighbours.data()
#include <mpi.h>
#include <vector>
struct Cell { double volume = 1; std::vector<int> neighbours{4, 5}; };
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Cell cell;
  char received[sizeof cell];
  if (rank == 0) {
#ifdef FIXED
    MPI_Send(cell.neighbours.data(), 2 * sizeof(int), MPI_BYTE, 1, 0, MPI_COMM_WORLD);
#else
    MPI_Send(&cell, sizeof cell, MPI_BYTE, 1, 0, MPI_COMM_WORLD);  // BUG
#endif
  } else {
    MPI_Recv(received, sizeof received, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
