// Across groups, the root sizes its buffer by its own group instead of the other.
// expect: buffer-overflow
// ranks: 3
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int is_root = rank == 0, own_size, other_size;
  MPI_Comm group, bridge;
  MPI_Comm_split(MPI_COMM_WORLD, is_root, rank, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, is_root ? 1 : 0, 7, &bridge);
  MPI_Comm_size(bridge, &own_size);
  MPI_Comm_remote_size(bridge, &other_size);
#ifdef FIXED
  int* all = calloc(other_size, sizeof *all);
#else
  int* all = calloc(own_size, sizeof *all);
#endif
  MPI_Gather(is_root ? NULL : &rank, 1, MPI_INT, is_root ? all : NULL, 1, MPI_INT, is_root ? MPI_ROOT : 0, bridge);  // BUG
  free(all);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&group);
  MPI_Finalize();
  return 0;
}
