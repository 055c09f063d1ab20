// A partition is changed after MPI_Pready; one that is not ready yet may be.
// expect: pending-buffer-access
// ranks: 2
// modes: asan valgrind run
// mpi: mpich
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int* values = calloc(8, sizeof *values);
  MPI_Request request;
  if (rank == 0) {
    MPI_Psend_init(values, 2, 4, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Pready(0, request);
#ifdef FIXED
    values[4] = 1;
#else
    values[3] = 1;  // BUG
#endif
    MPI_Pready(1, request);
  } else {
    MPI_Precv_init(values, 2, 4, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    for (int arrived = 0; !arrived;) MPI_Parrived(request, 1, &arrived);
    values[4]++;
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);  // BUG
  MPI_Request_free(&request);
  free(values);
  MPI_Finalize();
  return 0;
}
