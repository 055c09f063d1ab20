// A steady loop over 300 tags; late, one of them is sent as another type.
// expect: signature-mismatch
// ranks: 2
// modes: asan valgrind run
// says: tag       211
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, whole = 0;
  float real = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 12; round++) {
    for (int tag = 0; tag < 300; tag++) {
#ifdef FIXED
      const int is_odd_one = 0;
#else
      const int is_odd_one = round == 10 && tag == 211;
#endif
      if (rank == 1) {
        MPI_Recv(&whole, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // BUG
      } else if (is_odd_one) {
        MPI_Send(&real, 1, MPI_FLOAT, 1, tag, MPI_COMM_WORLD);
      } else {
        MPI_Send(&whole, 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
      }
    }
  }
  return MPI_Finalize();
}
