// An optimised callback jumps to MPI_Wait, which then returns straight to the library.
// expect: clean
// ranks: 2
// modes: asan valgrind run
// flags: -O2
#include <mpi.h>
#include <stddef.h>

static MPI_Request request;
static int sent, received;

static int finish(MPI_Comm comm, int keyval, void* value, void* state) {
  return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int keyval, rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
  MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Send(&sent, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return request != MPI_REQUEST_NULL;
}
