// Extreme but legal uses of MPI. `extremes NAME` is correct; `extremes NAME wrong` has one bug.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static int rank, wrong;

// Receives `count` ints from this rank into one element of `type`, in `bytes` bytes or too few.
static long receive_into(MPI_Datatype type, size_t bytes, int count) {
  int* sent = malloc(count * sizeof(int));
  for (int i = 0; i < count; ++i) sent[i] = i + 7;
  int* received = malloc(bytes - wrong * sizeof(int));
  MPI_Type_commit(&type);
  MPI_Sendrecv(sent, count, MPI_INT, 0, 0, received, 1, type, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
  const long first = received[0];
  MPI_Type_free(&type);
  free(received);
  free(sent);
  return first;
}

// Each level adds one int, two ints further on, so that no level can be folded away.
static long nested(int depth) {
  MPI_Datatype type;
  MPI_Type_contiguous(1, MPI_INT, &type);
  for (int level = 1; level < depth; ++level) {
    MPI_Datatype parts[] = {type, MPI_INT};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8 * level}, parts, &type);
    MPI_Type_free(&parts[0]);
  }
  return receive_into(type, 8 * depth - 4, depth - 1);
}

static long irregular(void) {
  enum { blocks = 10000000 };
  int *lengths = malloc(blocks * sizeof(int)), *starts = malloc(blocks * sizeof(int));
  int end = 0, count = 0;
  for (int i = 0; i < blocks; ++i) {
    starts[i] = i == 0 ? 0 : end + 1 + rand() % 3;
    lengths[i] = 1 + rand() % 2;
    end = starts[i] + lengths[i];
    count += lengths[i];
  }
  MPI_Datatype type;
  MPI_Type_indexed(blocks, lengths, starts, MPI_INT, &type);
  free(lengths);
  free(starts);
  return receive_into(type, end * sizeof(int), count - 1);
}

// The buffers below are larger than 2^32 bytes, and hardly touched.
static long large_extent(void) {
  const MPI_Aint stride = 2200000000;
  MPI_Datatype type;
  MPI_Type_create_hvector(3, 1, stride, MPI_INT, &type);
  return receive_into(type, 2 * stride + sizeof(int), 2);
}

static long large_count(void) {
  MPI_Datatype row, type;
  MPI_Type_contiguous(1 << 16, MPI_INT, &row);
  MPI_Type_contiguous((1 << 15) + 1, row, &type);
  MPI_Type_free(&row);
  return receive_into(type, (((size_t)1 << 31) + (1 << 16)) * sizeof(int), 2);
}

// Sizes and extents that wrap around. No byte moves, so whatever the library answers must stand.
static long overflowing(void) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Datatype types[5];
  MPI_Type_contiguous(1 << 30, MPI_DOUBLE, &types[0]);
  MPI_Type_contiguous(1 << 29, types[0], &types[1]);
  MPI_Type_contiguous(1 << 30, types[1], &types[2]);
  MPI_Type_create_hvector(5, 1, (MPI_Aint)1 << 62, MPI_INT, &types[3]);
  MPI_Type_create_resized(MPI_INT, 0, ((MPI_Aint)1 << 62) + 4, &types[4]);
  long refusals = 0;
  for (int i = 0; i < 5; ++i) {
    int word = 0, other = 0;
    refusals += MPI_Type_commit(&types[i]) != MPI_SUCCESS;
    refusals += MPI_Send(&word, 1 << 30, types[i], MPI_PROC_NULL, 0, MPI_COMM_SELF) != MPI_SUCCESS;
    refusals += MPI_Sendrecv(&word, 0, types[i], 0, 0, &other, 0, types[i], 0, 0, MPI_COMM_SELF,
                             MPI_STATUS_IGNORE) != MPI_SUCCESS;
    if (wrong && i == 4)
      MPI_Sendrecv(&word, 0, MPI_INT, 0, 0, &other, 1 << 30, types[i], 0, 0, MPI_COMM_SELF,
                   MPI_STATUS_IGNORE);
    MPI_Type_free(&types[i]);
  }
  return refusals;
}

static long many_datatypes(void) {
  enum { count = 1000000 };
  MPI_Datatype* types = malloc(count * sizeof *types);
  for (int i = 0; i < count; ++i) MPI_Type_vector(2, 1, 2 + i, MPI_INT, &types[i]);
  const long result = receive_into(types[count - 1], (count + 2) * sizeof(int), 1);
  for (int i = 0; i < count - 1; ++i) MPI_Type_free(&types[i]);
  free(types);
  return result;
}

// Wrong in four ways each time: declared type, bounds, signature, and a store to a pending send.
static long loop(void) {
  int* received = calloc(2, sizeof(int));
  long sum = 0;
  for (int i = 0; i < 1000000; ++i) {
    int sent = i;
    MPI_Request request;
    MPI_Isend(&sent, 1, wrong ? MPI_FLOAT : MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
    MPI_Recv(received, 2 + wrong, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (wrong) sent = -1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sum += *received;
  }
  free(received);
  return sum;
}

// Many receives are pending at once, and all into the first element if wrong.
static long piled(void) {
  enum { PENDING = 200000 };
  int* received = calloc(PENDING, sizeof(int));
  MPI_Request* requests = malloc(PENDING * sizeof(MPI_Request));
  const int sent = 7;
  for (int i = 0; i < PENDING; ++i)
    MPI_Irecv(&received[wrong ? 0 : i], 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < PENDING; ++i) MPI_Send(&sent, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Waitall(PENDING, requests, MPI_STATUSES_IGNORE);
  const long first = *received;
  free(requests);
  free(received);
  return first;
}

// Rank 1 has a bug and is then killed, while rank 0 waits for it.
static long killed(void) {
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  if (rank == 1 && receive_into(pair, 2 * sizeof(int), 1) != 0) raise(SIGKILL);
  return MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  wrong = argc > 2;
  long result = 0;
  if (strcmp(argv[1], "shallow") == 0) result = nested(3);
  if (strcmp(argv[1], "deep") == 0) result = nested(1000);
  if (strcmp(argv[1], "too-deep") == 0) result = nested(5000);
  if (strcmp(argv[1], "irregular") == 0) result = irregular();
  if (strcmp(argv[1], "large-extent") == 0) result = large_extent();
  if (strcmp(argv[1], "large-count") == 0) result = large_count();
  if (strcmp(argv[1], "overflowing") == 0) result = overflowing();
  if (strcmp(argv[1], "many") == 0) result = many_datatypes();
  if (strcmp(argv[1], "loop") == 0) result = loop();
  if (strcmp(argv[1], "piled") == 0) result = piled();
  if (strcmp(argv[1], "killed") == 0) result = killed();
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("result %ld\npeak %ld MiB\n", result, usage.ru_maxrss / 1024);
  return MPI_Finalize();
}
