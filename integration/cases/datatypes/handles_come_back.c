// Handles that are decoded, duplicated, reused after a free or refused with an error are all in order.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>

static int send_to_self(MPI_Datatype type) {
  double from[8] = {0}, into[8];
  return MPI_Sendrecv(from, 1, type, 0, 0, into, 1, type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

// Takes a struct of two equal parts apart, uses a part, and frees both.
static void take_apart(MPI_Datatype whole) {
  int integers[3];
  MPI_Aint addresses[2];
  MPI_Datatype parts[2];
  MPI_Type_get_contents(whole, 3, 2, 2, integers, addresses, parts);
  MPI_Type_free(&parts[0]);
  MPI_Type_commit(&parts[1]);
  send_to_self(parts[1]);
  MPI_Type_free(&parts[1]);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype pair, whole, copy, chosen, empty;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 32}, (MPI_Datatype[]){pair, pair}, &whole);
  take_apart(whole);
  send_to_self(pair);

  MPI_Type_dup(pair, &copy);  // Committed, like its original.
  MPI_Type_free(&pair);
  take_apart(whole);
  send_to_self(copy);
  MPI_Type_free(&copy);
  MPI_Type_free(&whole);

  MPI_Type_create_f90_real(12, MPI_UNDEFINED, &chosen);  // It may get a freed handle's value.
  send_to_self(chosen);
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &chosen);
  MPI_Type_commit(&chosen);
  send_to_self(chosen);

  MPI_Type_indexed(0, 0, 0, MPI_DOUBLE, &empty);
  MPI_Type_commit(&empty);
  send_to_self(empty);
  MPI_Type_free(&empty);

  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  const int refused = MPI_Type_contiguous(-1, MPI_INT, &empty) != MPI_SUCCESS;
  MPI_Finalize();
  return !refused;
}
