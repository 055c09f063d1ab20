// Macros give main more variables than are kept for a call. Those in its scope still count.
// expect: type-mismatch
// ranks: 1
// modes: asan valgrind run
// says: 'late'
#include <mpi.h>

#define ONE(type, datatype)                               \
  {                                                       \
    type values[8] = {0}, *first = values, *last = first; \
    MPI_Bcast(last, 8, datatype, 0, MPI_COMM_WORLD);      \
  }
#define FOUR ONE(int, MPI_INT) ONE(short, MPI_SHORT) ONE(long, MPI_LONG) ONE(float, MPI_FLOAT)
#define TWENTY FOUR FOUR FOUR FOUR FOUR

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  TWENTY TWENTY TWENTY TWENTY TWENTY
  {
    long late[8] = {0};
#ifdef FIXED
    MPI_Bcast(late, 8, MPI_LONG, 0, MPI_COMM_WORLD);
#else
    MPI_Bcast(late, 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);  // BUG
#endif
  }
  MPI_Finalize();
  return 0;
}
