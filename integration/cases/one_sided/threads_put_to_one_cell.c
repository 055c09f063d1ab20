// Threads put, count and flush side by side in one epoch. The last put of each goes to the same cell.
// expect: rma-race
// ranks: 2
// modes: asan valgrind run
// says: put and its other put touch
// flags: -pthread
#include <mpi.h>
#include <pthread.h>

enum { THREADS = 3, ROUNDS = 40, COUNTER = THREADS };
static MPI_Win win;
static int peer, numbers[THREADS];
static pthread_barrier_t all_flushed;

static void* work(void* argument) {
  const int *own = argument, one = 1;
  for (int round = 0; round < ROUNDS; round++) {
    int value = round, before;
    MPI_Put(&value, 1, MPI_INT, peer, *own, 1, MPI_INT, win);
    MPI_Fetch_and_op(&one, &before, MPI_INT, peer, COUNTER, MPI_SUM, win);
    MPI_Win_flush(peer, win);
    value = before;
  }
  pthread_barrier_wait(&all_flushed);
#ifdef FIXED
  MPI_Put(own, 1, MPI_INT, peer, *own, 1, MPI_INT, win);
#else
  MPI_Put(own, 1, MPI_INT, peer, 0, 1, MPI_INT, win);  // BUG
#endif
  return NULL;
}

int main(int argc, char** argv) {
  int level, rank, *cells;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  peer = 1 - rank;
  MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  cells[COUNTER] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  pthread_barrier_init(&all_flushed, NULL, THREADS);
  pthread_t threads[THREADS];
  MPI_Win_lock_all(0, win);
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i;
    pthread_create(&threads[i], NULL, work, &numbers[i]);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  MPI_Win_unlock_all(win);
  MPI_Barrier(MPI_COMM_WORLD);
  int wrong = cells[COUNTER] != THREADS * ROUNDS;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
