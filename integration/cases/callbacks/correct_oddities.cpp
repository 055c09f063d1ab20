// Callbacks that throw, fault on purpose, and outlive their operation and their datatype.
// expect: clean
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <signal.h>
#include <sys/mman.h>

static int* lazy_page;
static volatile int faults;

static void open_page(int) {
  ++faults;
  mprotect(lazy_page, 4096, PROT_READ | PROT_WRITE);
}

static void add(void* in, void* inout, int* length, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (int i = 0; i < *length * bytes / 4; i++) static_cast<int*>(inout)[i] += static_cast<int*>(in)[i];
}

static void touch_page(void*, void*, int*, MPI_Datatype*) {
  try {
    ++*lazy_page;
    throw 1;
  } catch (int) {
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  lazy_page = static_cast<int*>(mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  signal(SIGSEGV, open_page);
  int mine[4] = {1, 2, 3, 4}, total[4] = {};
  MPI_Op op;
  MPI_Op_create(touch_page, 1, &op);
  MPI_Reduce_local(mine, total, 4, MPI_INT, op);
  MPI_Op_free(&op);

  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Op_create(add, 0, &op);
  MPI_Request request;
  MPI_Iallreduce(mine, total, 2, pair, op, MPI_COMM_WORLD, &request);
  MPI_Op_free(&op);
  MPI_Type_free(&pair);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return total[3] != 8 || faults != 1;
}
