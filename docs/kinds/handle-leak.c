// Each step makes a datatype and none frees it.
// expect: handle-leak
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int step = 0; step < 1000; ++step) {
    MPI_Datatype column;
    MPI_Type_vector(8, 1, 8, MPI_DOUBLE, &column);  // BUG
#ifdef FIXED
    MPI_Type_free(&column);
#endif
  }
  return MPI_Finalize();
}
