// A callback assigns whole padded structs, and Open MPI's scratch vector lacks the last padding.
// expect: user-op-misuse
// ranks: 2
// modes: asan valgrind run
// mpi: openmpi
// says: left the outer padding out
#include <mpi.h>
#include <stddef.h>

struct best {
  double value;
  int owner;
};

static void keep_best(void* in, void* inout, int* length, MPI_Datatype* type) {  // BUG
  struct best *from = in, *to = inout;
  for (int i = 0; i < *length; i++) {
    if (from[i].value < to[i].value) continue;
#ifdef FIXED
    to[i].value = from[i].value;
    to[i].owner = from[i].owner;
#else
    to[i] = from[i];  // BUG
#endif
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct best, owner)},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &type);
  MPI_Type_commit(&type);
  MPI_Op op;
  MPI_Op_create(keep_best, 1, &op);
  struct best mine[3] = {{1, 7}, {2, 7}, {3, 7}}, all[3];
  MPI_Allreduce(mine, all, 3, type, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  MPI_Type_free(&type);
  MPI_Finalize();
  return all[2].owner != 7;
}
