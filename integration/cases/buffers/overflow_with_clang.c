// Under Clang's ASan, a broadcast runs off a global array.
// expect: buffer-overflow
// ranks: 2
// modes: asan
// compiler: clang
// flags: -gdwarf-4
// says: 'table'
#include <mpi.h>

static int table[10];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#ifdef FIXED
  int count = 10;
#else
  int count = 11;
#endif
  MPI_Bcast(table, count, MPI_INT, 0, MPI_COMM_WORLD);  // BUG
  MPI_Finalize();
  return 0;
}
