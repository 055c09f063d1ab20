// With leaks=all, a single group that is never freed is listed.
// expect: handle-leak
// ranks: 1
// modes: asan valgrind run
// options: leaks=all
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Group group;
  MPI_Comm_group(MPI_COMM_WORLD, &group);  // BUG
#ifdef FIXED
  MPI_Group_free(&group);
#endif
  MPI_Finalize();
  return 0;
}
