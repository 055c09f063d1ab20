// A forked child and a timer's handler use memory beside and under loans while MPI is busy.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int* cells;

static void on_tick(int number) { cells[1] = cells[3] = cells[2] + number; }

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  cells = calloc(4, sizeof *cells);
  signal(SIGVTALRM, on_tick);
  struct itimerval often = {{0, 200}, {0, 200}}, never = {{0, 0}, {0, 0}};
  setitimer(ITIMER_VIRTUAL, &often, NULL);
  int status = 0;
  for (int round = 0; round < 3000; round++) {
    MPI_Request requests[2];
    MPI_Irecv((int*)&cells[0], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend((int*)&cells[2], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    if (round == 1500) {
      pid_t child = fork();
      if (child == 0) {
        cells[2] = 7;
        free((int*)cells);
        _exit(0);
      }
      while (waitpid(child, &status, 0) < 0) continue;
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  setitimer(ITIMER_VIRTUAL, &never, NULL);
  free((int*)cells);
  MPI_Finalize();
  return status;
}
