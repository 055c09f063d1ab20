// Memory that the processor cannot read, as a GPU's, is lent to receives that never match.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stddef.h>
#include <sys/mman.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char* device = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Request requests[2];
  for (int tag = 0; tag < 2; tag++) {
    MPI_Irecv(device + 1, 100, MPI_DOUBLE, 0, tag, MPI_COMM_SELF, &requests[tag]);
    MPI_Cancel(&requests[tag]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Bcast(device, 100, MPI_DOUBLE, 0, MPI_COMM_SELF);
  munmap(device, 4096);
  MPI_Finalize();
  return 0;
}
