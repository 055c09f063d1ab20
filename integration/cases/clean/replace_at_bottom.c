// MPI_Sendrecv_replace swaps a variable that only its datatype's absolute address names.
// expect: clean
// ranks: 2
// modes: asan valgrind run
// mpi: mpich
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, value;
  MPI_Aint address;
  MPI_Datatype type;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  value = rank;
  MPI_Get_address(&value, &address);
  MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
  MPI_Finalize();
  return value != 1 - rank;
}
