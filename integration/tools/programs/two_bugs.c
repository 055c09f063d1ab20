// Every rank makes two mistakes that MPI survives, and then says that it has finished.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void old_bug(void) {
  long sizes[4] = {0};
  MPI_Bcast(sizes, 4, MPI_INT, 0, MPI_COMM_SELF);
}

static void new_bug(void) {
  double weights[4] = {0};
  MPI_Bcast(weights, 4, MPI_FLOAT, 0, MPI_COMM_SELF);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int step = 0; step < 3; ++step) old_bug();
  if (getenv("NEW_BUG")) new_bug();
  if (getenv("KILL")) raise(SIGKILL);
  MPI_Finalize();
  puts("finished");
}
