// MPI_Type_get_contents is told of fewer integers than a vector has.
// expect: invalid-argument
// ranks: 1
// modes: asan valgrind run
// says: needs room for 3 in its array_of_integers
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype column, part;
  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  int integers[3], room = 2;
#ifdef FIXED
  room = 3;
#endif
  MPI_Aint unused;
  MPI_Type_get_contents(column, room, 0, 1, integers, &unused, &part);  // BUG
  MPI_Type_free(&column);
  return MPI_Finalize();
}
