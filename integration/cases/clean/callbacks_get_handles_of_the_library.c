// Delete callbacks ask about a datatype that outlived its handle, and a file's own communicator.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <stddef.h>

static int ask_rank(MPI_Comm comm, int keyval, void* value, void* state) {
  int rank;
  return MPI_Comm_rank(comm, &rank);
}

static int ask_size(MPI_Datatype type, int keyval, void* value, void* state) {
  int size;
  return MPI_Type_size(type, &size);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int keyval;
  MPI_Datatype inner, outer;
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, ask_size, &keyval, NULL);
  MPI_Type_contiguous(2, MPI_INT, &inner);
  MPI_Type_set_attr(inner, keyval, NULL);
  MPI_Type_contiguous(2, inner, &outer);
  MPI_Type_free(&inner);
  MPI_Type_free(&outer);
  MPI_Type_free_keyval(&keyval);

  MPI_Comm comm, earlier;
  MPI_File file;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, ask_rank, &keyval, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_attr(comm, keyval, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &earlier);
  MPI_Comm_free(&earlier);
  MPI_File_open(comm, "out.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_close(&file);
  MPI_Comm_free(&comm);
  MPI_Comm_free_keyval(&keyval);
  return MPI_Finalize();
}
