// A buffer is changed between the begin and the end of a split collective write.
// expect: pending-buffer-access
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int* values = calloc(4, sizeof *values);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "split.bin", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_write_all_begin(file, values, 4, MPI_INT);
#ifndef FIXED
  values[1] = 5;  // BUG
#endif
  MPI_File_write_all_end(file, values, MPI_STATUS_IGNORE);  // BUG
  values[1] = 6;
  MPI_File_close(&file);
  free(values);
  MPI_Finalize();
  return 0;
}
