// MPI starts and ends with a static object, whose attribute callback waits for a request and frees a handle.
// expect: clean
// ranks: 2
// modes: asan valgrind run
// options: leaks=all
#include <mpi.h>

static int inbox;
static MPI_Request listener;
static MPI_Comm private_comm;

static int clean_up(MPI_Comm, int, void*, void*) {
  MPI_Cancel(&listener);
  MPI_Wait(&listener, MPI_STATUS_IGNORE);
  MPI_Comm_free(&private_comm);
  return MPI_SUCCESS;
}

static struct Environment {
  Environment() { MPI_Init(nullptr, nullptr); }
  ~Environment() { MPI_Finalize(); }
} environment;

int main() {
  int keyval;
  MPI_Comm_dup(MPI_COMM_WORLD, &private_comm);
  MPI_Irecv(&inbox, 1, MPI_INT, MPI_ANY_SOURCE, 0, private_comm, &listener);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &keyval, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, nullptr);
  MPI_Comm_free_keyval(&keyval);
}
