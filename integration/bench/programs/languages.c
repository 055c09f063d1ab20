/* The C half of languages.f90. */
#include <mpi.h>

void broadcast_in_c(double* values, int repeats) {
  while (repeats-- > 0) MPI_Bcast(values, 4, MPI_DOUBLE, 0, MPI_COMM_SELF);
}

void exchange_in_c(double* values, double* inbox, int repeats) {
  MPI_Request requests[2];
  while (repeats-- > 0) {
    MPI_Irecv(inbox, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(values, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
}
