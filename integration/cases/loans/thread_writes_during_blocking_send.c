// A second thread changes a buffer while the first is blocked sending it.
// expect: pending-buffer-access
// ranks: 1
// modes: asan valgrind run
// flags: -pthread
// mpi: openmpi
#include <mpi.h>
#include <pthread.h>

static int storage[8], *message = storage;

static void* helper(void* unused) {
  int copy[4];
  MPI_Probe(0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
#ifdef FIXED
  message[4] = 1;
#else
  message[3] = 1;  // BUG
#endif
  MPI_Recv(copy, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  return unused;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_t thread;
  pthread_create(&thread, NULL, helper, NULL);
  MPI_Ssend(message, 4, MPI_INT, 0, 0, MPI_COMM_SELF);  // BUG
  pthread_join(thread, NULL);
  MPI_Finalize();
  return 0;
}
