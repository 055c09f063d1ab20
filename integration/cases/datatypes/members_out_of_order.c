// Open MPI pads a struct after each member, so listing them backwards lengthens it.
// expect: nonportable-extent
// ranks: 1
// modes: asan valgrind run
// severity: warning
// says: 24 in Open MPI but 16 in MPICH
// says: MPI_Type_create_resized(datatype, 0, 16, &resized)
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int lengths[3] = {1, 1, 1}, position = 0;
  MPI_Aint offsets[3] = {8, 4, 0};
  MPI_Datatype members[3] = {MPI_DOUBLE, MPI_INT, MPI_INT}, record;
  MPI_Type_create_struct(3, lengths, offsets, members, &record);
#ifdef FIXED
  MPI_Datatype unsized = record;
  MPI_Type_create_resized(unsized, 0, 16, &record);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&record);
  _Alignas(double) char records[64] = {0}, packed[64];
  MPI_Pack(records, 1, record, packed, sizeof packed, &position, MPI_COMM_SELF);
  MPI_Pack(records, 2, record, packed, sizeof packed, &position, MPI_COMM_SELF);  // BUG
  MPI_Type_free(&record);
  return MPI_Finalize();
}
