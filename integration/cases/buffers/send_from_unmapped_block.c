// A large buffer is freed, which unmaps it, before it is broadcast.
// expect: invalid-buffer
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char* image = calloc(1, 1 << 20);
#ifndef FIXED
  free(image);
#endif
  MPI_Bcast(image, 1 << 20, MPI_BYTE, 0, MPI_COMM_WORLD);  // BUG
#ifdef FIXED
  free(image);
#endif
  MPI_Finalize();
  return 0;
}
