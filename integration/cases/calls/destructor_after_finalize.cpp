// A destructor frees its communicator after MPI_Finalize.
// expect: invalid-argument
// ranks: 2
// modes: asan valgrind run
// says: after MPI_Finalize
#include <mpi.h>

struct Team {
  MPI_Comm comm;
  Team() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  ~Team() {
#ifdef FIXED
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (is_finalized) return;
#endif
    MPI_Comm_free(&comm);  // BUG
  }
};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Team team;
  return MPI_Finalize();
}
