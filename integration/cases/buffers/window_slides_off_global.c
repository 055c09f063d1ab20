// A window slides over a global matrix, and at last past its end.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

static struct {
  double rows[12][4];
} matrix;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#ifdef FIXED
  const int last = 43;
#else
  const int last = 45;
#endif
  for (int first = 0; first <= last; first++)
    MPI_Bcast(matrix.rows[0] + first, 4, MPI_DOUBLE, 0, MPI_COMM_SELF);  // BUG
  return MPI_Finalize();
}
