// A large block, used to its last usable byte, ends where a mapping begins.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <malloc.h>
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const size_t size = 64 << 20;
  int* mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* block = malloc(size);
  block[malloc_usable_size(block) - 1] = 0;
  MPI_Allreduce(MPI_IN_PLACE, mapped, 4, MPI_INT, MPI_SUM, MPI_COMM_SELF);
  free(block);
  return MPI_Finalize();
}
