// The datatype's last member lies wholly past a block of a size that was never allocated before.
// expect: buffer-overflow
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stdlib.h>

static int sent = 1;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Bcast(&sent, 1, MPI_INT, 0, MPI_COMM_SELF);
  enum { last = 25000 };
#ifdef FIXED
  int* row = malloc((last + 1) * sizeof(int));
#else
  int* row = malloc(last * sizeof(int));
#endif
  MPI_Datatype ends;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, last * sizeof(int)},
                         (MPI_Datatype[]){MPI_INT, MPI_INT}, &ends);
  MPI_Type_commit(&ends);
  MPI_Sendrecv(&sent, 1, MPI_INT, 0, 0, row, 1, ends, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);  // BUG
  MPI_Type_free(&ends);
  free(row);
  return MPI_Finalize();
}
