// A fibre whose stack is a local array sends its scheduler's local, and the scheduler waits for it.
// expect: clean
// ranks: 1
// modes: asan run
#include <mpi.h>
#include <ucontext.h>

static ucontext_t scheduler, fibre;
static MPI_Request request;
static int *shared, answer;

static void task(void) {
  int received = 0;
  MPI_Allreduce(MPI_IN_PLACE, shared, 4, MPI_INT, MPI_SUM, MPI_COMM_SELF);
  MPI_Irecv(&received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  swapcontext(&fibre, &scheduler);
  answer = received;
}

static void schedule(void) {
  int numbers[4] = {7, 8, 9, 10};
  shared = numbers;
  swapcontext(&scheduler, &fibre);
  MPI_Send(numbers, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  swapcontext(&scheduler, &fibre);
}

int main(int argc, char** argv) {
  char stack[1 << 19];
  MPI_Init(&argc, &argv);
  getcontext(&fibre);
  fibre.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fibre.uc_link = &scheduler;
  makecontext(&fibre, task, 0);
  schedule();
  MPI_Finalize();
  return answer != 7;
}
