// One member of one struct is never set; the padding, which is not either, does not count.
// expect: uninitialized-send
// ranks: 1
// modes: valgrind
// severity: warning
// says: element 2 of 3, member 2
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>

struct cell { char kind; long double level; };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  struct cell* cells = malloc(3 * sizeof *cells);
  for (int i = 0; i < 3; i++) cells[i].kind = 'c';
  cells[0].level = cells[2].level = 1.5L;
#ifdef FIXED
  cells[1].level = 0;
#endif
  MPI_Datatype members[2] = {MPI_CHAR, MPI_LONG_DOUBLE}, cell_type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct cell, level)}, members, &cell_type);
  MPI_Type_commit(&cell_type);
  MPI_Bcast(cells, 3, cell_type, 0, MPI_COMM_SELF);  // BUG
  MPI_Type_free(&cell_type);
  free(cells);
  MPI_Finalize();
  return 0;
}
