// Two children are spawned with room for one error code. They then share a reduction and a window with their parent.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
// mpi: openmpi
// says: array_of_errcodes
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  // Open MPI 4 has no shared memory between worlds.
  setenv("OMPI_MCA_btl", "self,tcp", 1);
  setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);
  MPI_Init(&argc, &argv);
  MPI_Comm others, family;
  MPI_Comm_get_parent(&others);
  const int is_child = others != MPI_COMM_NULL;
  if (!is_child) {
#ifdef FIXED
    int* codes = malloc(2 * sizeof(int));
#else
    int* codes = malloc(sizeof(int));
#endif
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &others, codes);  // BUG
    free(codes);
  }
  MPI_Intercomm_merge(others, is_child, &family);
  int children = 0, *cell;
  MPI_Allreduce(&is_child, &children, 1, MPI_INT, MPI_SUM, family);

  MPI_Win win;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, family, &cell, &win);
  *cell = 0;
  MPI_Win_fence(0, win);
  MPI_Accumulate(&is_child, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
  MPI_Win_fence(0, win);
  const int wrong = children != 2 || (!is_child && *cell != 2);
  MPI_Win_free(&win);
  MPI_Comm_free(&family);
  MPI_Comm_disconnect(&others);
  MPI_Finalize();
  return wrong;
}
