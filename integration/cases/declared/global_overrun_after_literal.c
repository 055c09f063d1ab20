// A loop sends a literal, which has no variable, and then more than a global holds.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>

char name[8], after[256], gathered[256];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const char* texts[] = {"hello", name};
#ifdef FIXED
  const int lengths[] = {6, 8};
#else
  const int lengths[] = {6, 64};
#endif
  for (int i = 0; i < 2; i++)
    MPI_Allgather(texts[i], lengths[i], MPI_CHAR, gathered, lengths[i], MPI_CHAR, MPI_COMM_SELF);  // BUG
  return MPI_Finalize();
}
