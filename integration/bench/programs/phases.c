/* What a job does only once, on two ranks.
 *
 * Usage: phases [overflow|deadlock]
 * Prints "name<TAB>milliseconds". The faults are on purpose: reporting them is what is timed. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static int rank;

static double milliseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void print(const char* name, double value) {
  if (rank == 0) printf("%s\t%.3f\n", name, value);
  fflush(stdout);
}

int main(int argc, char** argv) {
  const char* fault = argc > 1 ? argv[1] : "";
  int few[4] = {0};
  double start = milliseconds(CLOCK_MONOTONIC) - milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Bcast(few, 4, MPI_INT, 0, MPI_COMM_WORLD);
  if (!*fault) print("load_init_first_call", milliseconds(CLOCK_MONOTONIC) - start);

  if (!strcmp(fault, "overflow")) {
    for (int round = 0; round < 2; round++) {
      start = milliseconds(CLOCK_MONOTONIC);
      for (int i = 0; i < (round == 0 ? 1 : 100000); i++) MPI_Bcast(few, 5, MPI_INT, 0, MPI_COMM_SELF);
      print(round == 0 ? "first_report" : "100000_repeats_of_it", milliseconds(CLOCK_MONOTONIC) - start);
    }
  }
  if (!strcmp(fault, "deadlock")) {
    print("deadlock_formed_at", milliseconds(CLOCK_REALTIME));
    MPI_Recv(few, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  start = milliseconds(CLOCK_MONOTONIC);
  MPI_Finalize();
  if (!*fault) print("finalize", milliseconds(CLOCK_MONOTONIC) - start);
  return 0;
}
