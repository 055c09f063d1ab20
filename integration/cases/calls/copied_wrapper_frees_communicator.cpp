// A communicator wrapper is passed by value, so the copy's destructor frees the handle that the original uses next.
// expect: invalid-handle
// ranks: 2
// modes: asan valgrind run
// says: by MPI_Comm_dup at
// says: by MPI_Comm_free at
#include <mpi.h>

struct Team {
  MPI_Comm comm;
  Team() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  ~Team() { MPI_Comm_free(&comm); }
};

#ifdef FIXED
static void synchronise(const Team& team) { MPI_Barrier(team.comm); }
#else
static void synchronise(Team team) { MPI_Barrier(team.comm); }
#endif

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int one = 1, members = 0;
  {
    Team team;
    synchronise(team);
    MPI_Allreduce(&one, &members, 1, MPI_INT, MPI_SUM, team.comm);  // BUG
  }
  MPI_Finalize();
  return members != 2;
}
