/* Cost of the features that overhead.c leaves out, on any even number of ranks.
 *
 * Usage: mpirun -n 2 features [NAME...]
 * Prints "name<TAB>microseconds per operation", the best of several batches. SIZE in the
 * environment multiplies each workload's input. With REPEATS there, it runs one batch of that many
 * operations, and has callgrind count only those. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/callgrind.h>

enum { BATCHES = 5, DOUBLES = 1 << 20, MOST = 10000 };

static int rank, ranks, peer, size = 1;
static double *source, *target;
static int *counts, *places;
static MPI_Request requests[2 * MOST];
static MPI_Datatype type;
static MPI_Comm other;
static MPI_File file;
static MPI_Op op;

/* Messages. */

static void round_trip(int count, int tag, int from, int with_tag) {
  if (rank % 2 == 0) MPI_Send(source, count, MPI_DOUBLE, peer, tag, MPI_COMM_WORLD);
  MPI_Recv(target, DOUBLES, MPI_DOUBLE, from, with_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank % 2 == 1) MPI_Send(source, count, MPI_DOUBLE, peer, tag, MPI_COMM_WORLD);
}

static unsigned turn;
static void wildcards(void) { round_trip(4 * size, 0, MPI_ANY_SOURCE, MPI_ANY_TAG); }
static void varying_counts(void) { round_trip(1 + turn++ % 7 * size, 0, peer, 0); }
static void fresh_tags(void) { round_trip(size, turn++ % 30000, peer, MPI_ANY_TAG); }

static void ring(void) {
  MPI_Sendrecv(source, 64 * size, MPI_DOUBLE, (rank + 1) % ranks, 0, target, 64 * size, MPI_DOUBLE,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ring_in_place(void) {
  MPI_Sendrecv_replace(target, 64 * size, MPI_DOUBLE, peer, 0, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void probe_and_allocate(void) {
  MPI_Status status;
  MPI_Message message;
  int count;
  MPI_Isend(source, 16 * size, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, requests);
  MPI_Mprobe(peer, 0, MPI_COMM_WORLD, &message, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  double* inbox = malloc(count * sizeof *inbox);
  MPI_Mrecv(inbox, count, MPI_DOUBLE, &message, &status);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  free(inbox);
}

static int post(int messages, MPI_Comm comm, double* inbox, MPI_Request* pending) {
  for (int i = 0; i < messages; i++) MPI_Irecv(inbox + i * 37 % messages * 8, 8, MPI_DOUBLE, peer, 0, comm, &pending[i]);
  for (int i = 0; i < messages; i++) MPI_Isend(source + i * 8, 8, MPI_DOUBLE, peer, 0, comm, &pending[messages + i]);
  return 2 * messages;
}

static void wait_any(void) {
  const int pending = post(16 * size, MPI_COMM_WORLD, target, requests);
  for (int i = 0, index; i < pending; i++) MPI_Waitany(pending, requests, &index, MPI_STATUS_IGNORE);
}

static void wait_backwards(void) {
  for (int i = post(200 * size, MPI_COMM_WORLD, target, requests); i-- > 0;) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

static void test_pending(void) {
  int flag;
  for (int i = 0; i < 16 * size; i++) MPI_Irecv(target + i, 1, MPI_DOUBLE, peer, 1, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < 100; i++) MPI_Testall(16 * size, requests, &flag, MPI_STATUSES_IGNORE);
  for (int i = 0; i < 16 * size; i++) MPI_Cancel(&requests[i]);
  MPI_Waitall(16 * size, requests, MPI_STATUSES_IGNORE);
}

static void empty_probes(void) {
  for (int i = 0, flag; i < 100; i++) MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}

static void make_persistent(void) {
  for (int i = 0; i < 6 * size; i++) {
    MPI_Recv_init(target + i * 32, 32, MPI_DOUBLE, peer, i, MPI_COMM_WORLD, &requests[2 * i]);
    MPI_Send_init(source + i * 32, 32, MPI_DOUBLE, peer, i, MPI_COMM_WORLD, &requests[2 * i + 1]);
  }
}
static void persistent(void) {
  MPI_Startall(12 * size, requests);
  MPI_Waitall(12 * size, requests, MPI_STATUSES_IGNORE);
}
static void free_persistent(void) {
  for (int i = 0; i < 12 * size; i++) MPI_Request_free(&requests[i]);
}

/* Collectives. */

static void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }
static void bcast(void) { MPI_Bcast(target, 16 * size, MPI_DOUBLE, turn++ % ranks, MPI_COMM_WORLD); }
static void reduce(void) { MPI_Reduce(source, target, 16 * size, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD); }
static void allreduce(void) { MPI_Allreduce(source, target, size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void iallreduce(void) {
  MPI_Iallreduce(source, target, 16 * size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void allgatherv(void) {
  MPI_Allgatherv(source, counts[rank], MPI_DOUBLE, target, counts, places, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void alltoallv(void) {
  MPI_Alltoallv(source, counts, places, MPI_DOUBLE, target, counts, places, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void add(void* from, void* into, int* length, MPI_Datatype* datatype) {
  (void)datatype;
  for (int i = 0; i < *length; i++) ((double*)into)[i] += ((double*)from)[i];
}
static void make_op(void) { MPI_Op_create(add, 1, &op); }
static void callback(void) { MPI_Allreduce(source, target, 256 * size, MPI_DOUBLE, op, MPI_COMM_WORLD); }
static void free_op(void) { MPI_Op_free(&op); }

static void communicators(void) {
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &other);
  MPI_Comm_free(&other);
}

/* Datatypes: each is new, and is made, used once and freed. */

static void use_once(void) {
  MPI_Type_commit(&type);
  MPI_Sendrecv(source, 1, type, peer, 0, target, 1, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

static int lengths[MOST], starts[MOST];
static MPI_Aint offsets[MOST];
static MPI_Datatype members[MOST];
static int blocks(void) {
  lengths[0] = 1 + turn++ % 3;
  return 100 * size;
}

static void contiguous(void) { MPI_Type_contiguous(blocks() + turn % 50, MPI_DOUBLE, &type), use_once(); }
static void vector(void) { MPI_Type_vector(blocks(), 2, 3 + turn % 50, MPI_DOUBLE, &type), use_once(); }
static void hvector(void) { MPI_Type_create_hvector(blocks(), 2, 24 + turn % 50 * 8, MPI_DOUBLE, &type), use_once(); }
static void indexed(void) { MPI_Type_indexed(blocks(), lengths, starts, MPI_DOUBLE, &type), use_once(); }
static void hindexed(void) { MPI_Type_create_hindexed(blocks(), lengths, offsets, MPI_DOUBLE, &type), use_once(); }
static void indexed_block(void) { MPI_Type_create_indexed_block(blocks(), 1 + turn % 3, starts, MPI_DOUBLE, &type), use_once(); }
static void structure(void) { MPI_Type_create_struct(blocks(), lengths, offsets, members, &type), use_once(); }

static void subarray(void) {
  const int sizes[] = {10 * size, 20, 20}, parts[] = {10 * size, 10, 2}, from[] = {0, 1, turn++ % 18};
  MPI_Type_create_subarray(3, sizes, parts, from, MPI_ORDER_C, MPI_DOUBLE, &type);
  use_once();
}

static void darray(void) {
  const int sizes[] = {40 * size, 40}, ways[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_CYCLIC};
  const int steps[] = {2, 4}, grid[] = {2, 2};
  MPI_Type_create_darray(4, turn++ % 4, 2, sizes, ways, steps, grid, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
  use_once();
}

static void pack(void) {
  int position = 0;
  for (int i = 0; i < 100 * size; i++) MPI_Pack(source + 3 * i, 3, MPI_DOUBLE, target, DOUBLES, &position, MPI_COMM_WORLD);
}

/* The rest. */

static void open_file(void) {
  MPI_File_open(MPI_COMM_WORLD, "features.data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
}
static void file_io(void) {
  MPI_File_write_at_all(file, rank * 4096L * size, source, 512 * size, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, rank * 4096L * size, target, 512 * size, MPI_DOUBLE, MPI_STATUS_IGNORE);
}
static void close_file(void) { MPI_File_close(&file); }

static void allocations(void) {
  static void* volatile blocks[MOST];
  for (int i = 0; i < 1000 * size; i++) blocks[i] = malloc(16 + i * 37 % 2000);
  for (int i = 0; i < 1000 * size; i++) free(blocks[i * 7 % (1000 * size)]);
}

static void queries(void) {
  for (int i = 0, own; i < 100; i++) MPI_Comm_rank(MPI_COMM_WORLD, &own);
}

static void* exchange_in_thread(void* comm) {
  MPI_Request pending[16];
  double* inbox = target + (comm == &other ? 1024 : 0);
  for (int i = 0; i < 50 * size; i++) MPI_Waitall(post(8, *(MPI_Comm*)comm, inbox, pending), pending, MPI_STATUSES_IGNORE);
  return NULL;
}
static void duplicate(void) { MPI_Comm_dup(MPI_COMM_WORLD, &other); }
/* One thread at a time, so that two ranks fit on two cores. */
static void threads(void) {
  pthread_t thread;
  MPI_Comm world = MPI_COMM_WORLD;
  pthread_create(&thread, NULL, exchange_in_thread, &other);
  pthread_join(thread, NULL);
  exchange_in_thread(&world);
}
static void free_duplicate(void) { MPI_Comm_free(&other); }

#define WORKLOAD(function, ...) {#function, function, __VA_ARGS__}
static const struct workload { const char* name; void (*run)(void), (*before)(void), (*after)(void); } workloads[] = {
    WORKLOAD(wildcards), WORKLOAD(varying_counts), WORKLOAD(fresh_tags), WORKLOAD(ring), WORKLOAD(ring_in_place),
    WORKLOAD(probe_and_allocate), WORKLOAD(wait_any), WORKLOAD(wait_backwards), WORKLOAD(test_pending),
    WORKLOAD(empty_probes), WORKLOAD(persistent, make_persistent, free_persistent),
    WORKLOAD(barrier), WORKLOAD(bcast), WORKLOAD(reduce), WORKLOAD(allreduce), WORKLOAD(iallreduce),
    WORKLOAD(allgatherv), WORKLOAD(alltoallv), WORKLOAD(callback, make_op, free_op), WORKLOAD(communicators),
    WORKLOAD(contiguous), WORKLOAD(vector), WORKLOAD(hvector), WORKLOAD(indexed), WORKLOAD(hindexed),
    WORKLOAD(indexed_block), WORKLOAD(structure), WORKLOAD(subarray), WORKLOAD(darray), WORKLOAD(pack),
    WORKLOAD(file_io, open_file, close_file), WORKLOAD(allocations), WORKLOAD(queries),
    /* Last, since a program that has once had threads takes locks. */
    WORKLOAD(threads, duplicate, free_duplicate),
};

static double seconds_each(const struct workload* workload, long repeats) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (long i = 0; i < repeats; i++) workload->run();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds / repeats;
}

static void count_instructions(const struct workload* workload, long repeats) {
  /* The first rounds from here have a new caller, for which mpisan reads debug information. */
  for (volatile long round = -4; round < repeats; round++) {
    if (round == 0) CALLGRIND_START_INSTRUMENTATION;
    workload->run();
  }
  CALLGRIND_DUMP_STATS_AT(workload->name);
  CALLGRIND_STOP_INSTRUMENTATION;
}

static void measure(const struct workload* workload) {
  if (workload->before) workload->before();
  seconds_each(workload, 8);
  double best = seconds_each(workload, 8);
  if (getenv("REPEATS")) {
    count_instructions(workload, atol(getenv("REPEATS")));
  } else {
    for (int batch = 0; batch < BATCHES; batch++) {
      const double time = seconds_each(workload, 1 + (long)(0.005 / best));
      if (batch == 0 || time < best) best = time;
    }
    if (rank == 0) printf("%s\t%.3f\n", workload->name, best * 1e6);
  }
  if (workload->after) workload->after();
}

int main(int argc, char** argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  peer = rank ^ 1;
  if (getenv("SIZE")) size = atoi(getenv("SIZE"));
  if (ranks % 2 != 0 || size < 1 || size > 10) {
    if (rank == 0) fputs("features needs an even number of ranks, and a SIZE from 1 to 10\n", stderr);
    MPI_Finalize();
    return 2;
  }
  source = memset(malloc(DOUBLES * sizeof *source), 0, DOUBLES * sizeof *source);
  target = memset(malloc(DOUBLES * sizeof *target), 0, DOUBLES * sizeof *target);
  counts = malloc(ranks * sizeof *counts);
  places = malloc(ranks * sizeof *places);
  for (int i = 0; i < ranks; i++) counts[i] = 8 * size, places[i] = 10 * size * i;
  for (int i = 0; i < MOST; i++) {
    lengths[i] = 1 + i % 3;
    starts[i] = 5 * i + i % 2;
    offsets[i] = starts[i] * sizeof *source;
    members[i] = MPI_DOUBLE;
  }
  for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
    int is_wanted = argc == 1;
    for (int name = 1; name < argc; name++) is_wanted |= strcmp(argv[name], workloads[i].name) == 0;
    if (is_wanted) measure(&workloads[i]);
  }
  free(source), free(target), free(counts), free(places);
  return MPI_Finalize();
}
