// MPI_Unpack is asked for more elements than its array from new[] has.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: allocated at
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char packed[64];
  int position = 0;
  const int values[6] = {};
  MPI_Pack(values, 6, MPI_INT, packed, sizeof packed, &position, MPI_COMM_WORLD);
#ifdef FIXED
  int* copy = new int[6];
#else
  int* copy = new int[5];
#endif
  position = 0;
  MPI_Unpack(packed, sizeof packed, &position, copy, 6, MPI_INT, MPI_COMM_WORLD);  // BUG
  delete[] copy;
  MPI_Finalize();
  return 0;
}
