// An array of variable length gets shorter from call to call, until the fixed count no longer fits.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// says: past the end of 'row'
#include <mpi.h>
#include <string.h>
static void copy_row(int length) {
  double row[length], copy[8];
  memset(row, 0, sizeof row);
  MPI_Sendrecv(row, 8, MPI_DOUBLE, 0, 0, copy, 8, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
}
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int length = 16; length >= 8; length -= 4) copy_row(length);
#ifndef FIXED
  copy_row(4);
#endif
  return MPI_Finalize();
}
