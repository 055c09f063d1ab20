// MPI_File_read_at_all is given a byte count together with MPI_INT, so it reads four times what the buffer holds.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
// says: is the size in bytes
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, table[64], n = 8;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 64; i++) table[i] = i;
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "table.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 0, table, rank == 0 ? 64 : 0, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_open(MPI_COMM_WORLD, "table.bin", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int bytes = n * sizeof(int), *mine = malloc(bytes);
#ifdef FIXED
  MPI_File_read_at_all(file, rank * bytes, mine, n, MPI_INT, MPI_STATUS_IGNORE);
#else
  MPI_File_read_at_all(file, rank * bytes, mine, bytes, MPI_INT, MPI_STATUS_IGNORE);  // BUG
#endif
  int wrong = mine[n - 1] != rank * n + n - 1;
  MPI_File_close(&file);
  free(mine);
  MPI_Finalize();
  return wrong;
}
