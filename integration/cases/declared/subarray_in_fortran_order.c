// A subarray of a C matrix is given in MPI_ORDER_FORTRAN.
// expect: extent-mismatch
// ranks: 2
// modes: asan valgrind run
// severity: warning
// says: {4, 6} in MPI_ORDER_C
#include <mpi.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  float (*image)[6] = calloc(4, sizeof *image);
  static float pixels[4][6];
  int sizes[2] = {4, 6}, subsizes[2] = {2, 2}, starts[2] = {1, 1};
  MPI_Datatype tile;
#ifdef FIXED
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_FLOAT, &tile);
  MPI_Type_commit(&tile);
  MPI_Bcast(image, 1, tile, 0, MPI_COMM_WORLD);
#else
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_FORTRAN, MPI_FLOAT, &tile);
  MPI_Type_commit(&tile);
#endif
  MPI_Bcast(pixels, 1, tile, 0, MPI_COMM_WORLD);  // BUG
  MPI_Type_free(&tile);
  free(image);
  return MPI_Finalize();
}
