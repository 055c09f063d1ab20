// A callback loads doubles through a plain pointer from a buffer at an odd offset.
// expect: misaligned-element
// ranks: 1
// modes: asan valgrind run
// severity: error
// allow: misaligned-element
// says: has reduction callback 'add' load an MPI_DOUBLE
#include <mpi.h>
#include <stdlib.h>

#ifdef FIXED
#include <string.h>
static void add(void* in, void* inout, int* length, MPI_Datatype* type) {
  char *from = in, *to = inout;
  for (int i = 0; i < *length; i++) {
    double a, b;
    memcpy(&a, from + 8 * i, 8);
    memcpy(&b, to + 8 * i, 8);
    b += a;
    memcpy(to + 8 * i, &b, 8);
  }
}
#else
static void add(void* in, void* inout, int* length, MPI_Datatype* type) {
  double *from = in, *to = inout;
  for (int i = 0; i < *length; i++) to[i] += from[i];
}
#endif

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char* record = calloc(1, 4 + 3 * sizeof(double));
  double total[3] = {0};
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  MPI_Reduce_local(record + 4, total, 3, MPI_DOUBLE, op);  // BUG
  MPI_Op_free(&op);
  free(record);
  return MPI_Finalize();
}
