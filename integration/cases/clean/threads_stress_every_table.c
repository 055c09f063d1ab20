// OpenMP threads make and free datatypes, communicators, heap blocks and requests at once.
// expect: clean
// ranks: 1
// modes: asan valgrind run
// flags: -fopenmp
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  enum { THREADS = 4, ROUNDS = 150 };
  MPI_Comm teams[THREADS];
  int wrong = 0;
  float grid[8][THREADS];
  for (int thread = 0; thread < THREADS; thread++) MPI_Comm_dup(MPI_COMM_SELF, &teams[thread]);
#pragma omp parallel for num_threads(THREADS) reduction(| : wrong)
  for (int thread = 0; thread < THREADS; thread++) {
    for (int round = 0; round < ROUNDS; round++) {
      float* edge = malloc(8 * sizeof *edge);
      for (int i = 0; i < 8; i++) edge[i] = (float)(round + thread);
      MPI_Comm team;
      MPI_Datatype column;
      MPI_Request requests[2];
      MPI_Comm_dup(teams[thread], &team);
      MPI_Type_vector(8, 1, THREADS, MPI_FLOAT, &column);
      MPI_Type_commit(&column);
      MPI_Irecv(&grid[0][thread], 1, column, 0, 0, team, &requests[0]);
      MPI_Isend(edge, 8, MPI_FLOAT, 0, 0, team, &requests[1]);
      MPI_Type_free(&column);
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
      MPI_Allreduce(MPI_IN_PLACE, edge, 8, MPI_FLOAT, MPI_SUM, team);
      wrong |= grid[7][thread] != edge[7];
      MPI_Comm_free(&team);
      free(edge);
    }
  }
  for (int thread = 0; thread < THREADS; thread++) MPI_Comm_free(&teams[thread]);
  MPI_Finalize();
  return wrong;
}
