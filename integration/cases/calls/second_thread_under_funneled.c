// A second thread communicates although only MPI_THREAD_FUNNELED was asked for.
// expect: invalid-argument
// ranks: 1
// modes: asan valgrind run
// flags: -pthread
#include <mpi.h>
#include <pthread.h>

#ifdef FIXED
#define LEVEL MPI_THREAD_SERIALIZED
#else
#define LEVEL MPI_THREAD_FUNNELED
#endif

static void* synchronise(void* unused) {
  MPI_Barrier(MPI_COMM_WORLD);  // BUG
  return unused;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, LEVEL, &provided);
  pthread_t thread;
  pthread_create(&thread, NULL, synchronise, NULL);
  pthread_join(thread, NULL);
  MPI_Finalize();
  return 0;
}
