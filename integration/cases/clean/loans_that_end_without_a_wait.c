// Loans end at a true MPI_Request_get_status and at MPI_Request_free, and outlive their datatype.
// expect: clean
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *out = calloc(4, sizeof *out), *in = malloc(4 * sizeof *in), is_done = 0;
  MPI_Datatype four;
  MPI_Request send, receive;
  MPI_Type_contiguous(4, MPI_INT, &four);
  MPI_Type_commit(&four);
  MPI_Irecv(in, 1, four, 1 - rank, 0, MPI_COMM_WORLD, &receive);
  MPI_Isend(out, 1, four, 1 - rank, 0, MPI_COMM_WORLD, &send);
  MPI_Type_free(&four);
  MPI_Request_free(&send);
  while (!is_done) MPI_Request_get_status(receive, &is_done, MPI_STATUS_IGNORE);
  int wrong = in[3] != 0;
  free(in);
  MPI_Wait(&receive, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  free(out);
  MPI_Finalize();
  return wrong;
}
