// A block of three billion bytes is cast to int.
// expect: invalid-argument
// ranks: 1
// modes: asan valgrind run
// says: wrapped past 2^31
// says: entry 2 of 2
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const long payload = 3000000000;
  MPI_Aint offsets[2] = {0, 64};
  MPI_Datatype message;
#ifdef FIXED
  int lengths[2] = {8, (int)(payload / 8)};
  MPI_Datatype unit = MPI_UINT64_T;
#else
  int lengths[2] = {64, (int)payload};
  MPI_Datatype unit = MPI_BYTE;
#endif
  MPI_Type_create_hindexed(2, lengths, offsets, unit, &message);  // BUG
  MPI_Type_free(&message);
  return MPI_Finalize();
}
