// A datatype for the first member of a struct does not step by the struct's size.
// expect: extent-mismatch
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

struct particle { double position[3]; int id; };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  struct particle particles[4] = {0};
  MPI_Datatype position;
  MPI_Type_contiguous(3, MPI_DOUBLE, &position);
#ifdef FIXED
  MPI_Datatype unsized = position;
  MPI_Type_create_resized(unsized, 0, sizeof(struct particle), &position);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&position);
  MPI_Bcast(particles, 4, position, 0, MPI_COMM_WORLD);  // BUG
  MPI_Type_free(&position);
  return MPI_Finalize();
}
