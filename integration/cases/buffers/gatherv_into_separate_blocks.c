// Each rank's row has a block of its own, reached by a difference of pointers. One is too short.
// expect: buffer-overflow
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char own[12] = "twelve bytes";
#ifdef FIXED
  char* rows[2] = {malloc(12), malloc(12)};
#else
  char* rows[2] = {malloc(12), malloc(10)};
#endif
  int counts[2] = {12, 12}, places[2] = {0, (int)(rows[1] - rows[0])};
  MPI_Allgatherv(own, 12, MPI_CHAR, rows[0], counts, places, MPI_CHAR, MPI_COMM_WORLD);  // BUG
  int wrong = rows[1][9] != own[9];
  free(rows[0]);
  free(rows[1]);
  MPI_Finalize();
  return wrong;
}
