// Small jobs whose outcome takes more than a label to describe. The argument picks one.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static int rank, size;

struct task {
  char state;
  int id;
  int cost;
};

// Rank 0 leaves `cost` unset if asked to, and always the padding. The last rank branches on it.
static void undefined(int is_broadcast, int sets_cost) {
  struct task* task = malloc(sizeof *task);
  if (rank == 0) {
    task->state = 'q', task->id = 1;
    if (sets_cost) task->cost = 2;
  }
  if (is_broadcast) {
    MPI_Bcast(task, sizeof *task, MPI_BYTE, 0, MPI_COMM_WORLD);
  } else if (rank == 0) {
    MPI_Send(task, sizeof *task, MPI_BYTE, size - 1, 0, MPI_COMM_WORLD);  // SENDS UNDEFINED
  } else if (rank == size - 1) {
    MPI_Recv(task, sizeof *task, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (rank == size - 1 && task->id == 1 && task->cost == 77) puts("costly");  // USES UNDEFINED
  free(task);
}

// The last rank takes an integer for a float.
static void mismatch(void) {
  int whole = 1;
  float real = 0;
  if (rank == 0) MPI_Send(&whole, 1, MPI_INT, size - 1, 0, MPI_COMM_WORLD);  // SENDS INTEGER
  if (rank == size - 1) MPI_Recv(&real, 1, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ring_of_receives(void) {
  int token = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Recv(&token, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static long peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

// Prints by how much the last nine tenths of the rounds have raised the peak of memory.
static void growth(int has_communicators, long rounds) {
  long early = 0;
  int value = 0;
  for (long round = 0; round < rounds; round++) {
    MPI_Comm comm = MPI_COMM_WORLD;
    if (has_communicators) MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + 1) % size, round, (rank + size - 1) % size, round, comm, MPI_STATUS_IGNORE);
    if (has_communicators) MPI_Comm_free(&comm);
    if (round == rounds / 10) early = peak_kilobytes();
  }
  long grown = peak_kilobytes() - early;
  MPI_Allreduce(MPI_IN_PLACE, &grown, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) printf("grew by %ld KB\n", grown);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char* name = argv[1];
  const long number = argc > 2 ? atol(argv[2]) : 0;
  if (!strcmp(name, "send-undefined")) undefined(0, number);
  if (!strcmp(name, "broadcast-undefined")) undefined(1, number);
  if (!strcmp(name, "mismatch")) mismatch();
  if (!strcmp(name, "ring")) ring_of_receives();
  if (!strcmp(name, "tags")) growth(0, number);
  if (!strcmp(name, "communicators")) growth(1, number);
  if (!strcmp(name, "dies") && rank == 1) raise(SIGKILL);
  if (!strcmp(name, "library-error")) MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (!strcmp(name, "mismatch") && rank == 0) sleep(number);
  if (rank == 0) puts("results written");
  return 0;
}
