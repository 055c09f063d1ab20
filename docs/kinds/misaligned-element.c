// Doubles follow a 4-byte header in a raw buffer.
// expect: misaligned-element
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char* packet = calloc(64, 1);
#ifdef FIXED
  void* values = packet + sizeof(double);
#else
  void* values = packet + sizeof(int);
#endif
  MPI_Allreduce(MPI_IN_PLACE, values, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);  // BUG
  free(packet);
  return MPI_Finalize();
}
