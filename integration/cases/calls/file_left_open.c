// A file is never closed.
// expect: handle-leak
// ranks: 1
// modes: asan valgrind run
// severity: warning
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "open.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);  // BUG
#ifdef FIXED
  MPI_File_close(&file);
#endif
  MPI_Finalize();
  return 0;
}
