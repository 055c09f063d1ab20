// Threads that thrd_create starts, which glibc does not pass to pthread_create, send at once.
// expect: clean
// ranks: 1
// modes: asan valgrind run
#include <mpi.h>
#include <threads.h>

enum { THREADS = 3 };

static int exchange(void* argument) {
  const int tag = *(int*)argument;
  const double end = MPI_Wtime() + 0.5;
  for (int sent = 0, received; MPI_Wtime() < end; sent++) {
    MPI_Request requests[2];
    MPI_Irecv(&received, 1, MPI_INT, 0, tag, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&sent, 1, MPI_INT, 0, tag, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  return -tag;
}

int main(int argc, char** argv) {
  int provided, wrong = 0, tags[THREADS] = {1, 2, 3};
  thrd_t threads[THREADS];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  for (int i = 0; i < THREADS; i++) thrd_create(&threads[i], exchange, &tags[i]);
  for (int i = 0, result; i < THREADS; i++) {
    thrd_join(threads[i], &result);
    wrong += result != -tags[i];
  }
  MPI_Finalize();
  return wrong;
}
