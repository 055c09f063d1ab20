// Buffered sends, a freed receive, neighbourhoods, a group's communicator, and messages from a callback in MPI_Finalize.
// expect: clean
// ranks: 3
// modes: asan valgrind run
#include <mpi.h>

static int rank, last;

static int at_finalize(MPI_Comm comm, int key, void* value, void* state) {
  MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % 3, 9, &last, 1, MPI_INT, (rank + 2) % 3, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static char space[4096];
  static int unseen;
  int key, got = 0, three = 3, open = 0, sides[2] = {-1, -1}, counts[3] = {0, 1, 1}, ones[2] = {1, 1};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int next = (rank + 1) % 3, previous = (rank + 2) % 3;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, 0);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, 0);

  MPI_Buffer_attach(space, sizeof space);
  MPI_Bsend(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
  MPI_Recv(&got, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  MPI_Comm line, copy, pair;
  MPI_Request request;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &three, &open, 0, &line);
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, sides, 1, MPI_INT, line);
  MPI_Reduce_scatter(ones, &got, counts, MPI_INT, MPI_SUM, line);
  MPI_Comm_idup(line, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Irecv(&unseen, 1, MPI_INT, previous, 0, copy, &request);
  MPI_Request_free(&request);
  MPI_Ssend(&rank, 1, MPI_INT, next, 0, copy);

  MPI_Group all, two;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_excl(all, 1, ones, &two);
  if (rank != 1) {
    MPI_Comm_create_group(MPI_COMM_WORLD, two, 0, &pair);
    MPI_Allreduce(MPI_IN_PLACE, &three, 1, MPI_INT, MPI_SUM, pair);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return last != previous || (rank > 0 && sides[0] != rank - 1) || three != (rank == 1 ? 3 : 6);
}
