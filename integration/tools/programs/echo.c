// A correct program that shows what reaches it: its arguments, its input and a signal.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
  for (int letter; (letter = getchar()) != EOF;) putchar(letter);
  fflush(stdout);
  if (getenv("CHILD")) printf("child %d", system(getenv("CHILD")));
  MPI_Finalize();
  if (getenv("RAISE")) raise(SIGALRM);
  return 7;
}
