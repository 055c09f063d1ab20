// A buffer holds only a subarray's own bytes, so the pointer passed lies before it; another uses all that malloc_usable_size grants.
// expect: clean
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <malloc.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype tail;
  MPI_Aint first, span;
  MPI_Type_create_subarray(1, (int[]){1000}, (int[]){10}, (int[]){990}, MPI_ORDER_C, MPI_INT, &tail);
  MPI_Type_commit(&tail);
  MPI_Type_get_true_extent(tail, &first, &span);
  char *neighbour = calloc(1, 8000), *own = calloc(1, span), *roomy = calloc(1, 1);
  MPI_Bcast(own - first, 1, tail, 0, MPI_COMM_WORLD);
  MPI_Bcast(roomy, (int)malloc_usable_size(roomy), MPI_BYTE, 0, MPI_COMM_WORLD);
  MPI_Type_free(&tail);
  free(neighbour);
  free(own);
  free(roomy);
  MPI_Finalize();
  return 0;
}
