// Each rank's one packed struct is placed at the root by an extent that was rounded up.
// expect: extent-mismatch
// ranks: 2
// modes: asan valgrind run
// says: struct hit is 12 bytes long, but the datatype steps by 16
#include <mpi.h>
struct __attribute__((packed)) hit { double energy; int channel; };
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int lengths[2] = {1, 1}, displacements[2] = {0, 2};
  MPI_Aint offsets[2] = {0, 8};
  MPI_Datatype members[2] = {MPI_DOUBLE, MPI_INT}, type;
  MPI_Type_create_struct(2, lengths, offsets, members, &type);
#ifdef FIXED
  MPI_Datatype unsized = type;
  MPI_Type_create_resized(unsized, 0, sizeof(struct hit), &type);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&type);
  _Alignas(8) struct hit mine = {2.5, 7}, all[6];
  MPI_Gatherv(&mine, 1, type, all, lengths, displacements, type, 0, MPI_COMM_WORLD);  // BUG
  MPI_Type_free(&type);
  return MPI_Finalize();
}
