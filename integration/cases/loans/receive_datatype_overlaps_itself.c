// A receive's vector has blocks longer than its stride.
// expect: buffer-overlap
// ranks: 1
// modes: asan valgrind run
// says: twice
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int cells[16] = {0}, values[6] = {0};
  MPI_Datatype rows;
#ifdef FIXED
  MPI_Type_vector(2, 3, 3, MPI_INT, &rows);
#else
  MPI_Type_vector(2, 3, 2, MPI_INT, &rows);
#endif
  MPI_Type_commit(&rows);
  MPI_Sendrecv(values, 6, MPI_INT, 0, 0, cells, 1, rows, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&rows);
  MPI_Finalize();
  return 0;
}
