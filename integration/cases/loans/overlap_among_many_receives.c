// After a hundred receives that step through an array, one more lands among them.
// expect: buffer-overlap
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static int slots[202];
  MPI_Request requests[101];
  for (int i = 0; i < 100; i++) MPI_Irecv(&slots[2 * i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
#ifdef FIXED
  const int extra = 85;
#else
  const int extra = 84;
#endif
  MPI_Irecv(&slots[extra], 1, MPI_INT, 0, 100, MPI_COMM_SELF, &requests[100]);  // BUG
  for (int i = 0; i <= 100; i++) MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_SELF);
  MPI_Waitall(101, requests, MPI_STATUSES_IGNORE);
  return MPI_Finalize();
}
