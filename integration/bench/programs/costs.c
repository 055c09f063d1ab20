/* What single features cost, on one rank, for comparing runs with and without mpisan.
 *
 * Usage: costs [NAME...]
 * Prints "name<TAB>value". Times are nanoseconds of the process's own processor time, the best of
 * several batches; the rest are bytes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meters.h"

enum { BATCHES = 7, MIB = 1 << 20, SIDE = 128 };

#define RETURN_BEST_TIME(repeats, units, statement)                  \
  double best = 1e300;                                               \
  for (int batch = 0; batch < BATCHES; batch++) {                    \
    const double start = nanoseconds();                              \
    for (int repeat = 0; repeat < (repeats); repeat++) { statement; } \
    const double each = (nanoseconds() - start) / (repeats) / (units); \
    if (each < best) best = each;                                    \
  }                                                                  \
  return best

static double *heap;
static double global[MIB];

/* A broadcast among one rank does nothing, so what mpisan adds is all its checks of one call. */
static double broadcast(void* buffer, int count, MPI_Datatype type) {
  RETURN_BEST_TIME(200000, 1, MPI_Bcast(buffer, count, type, 0, MPI_COMM_SELF));
}

static double call_empty(void) { return broadcast(heap, 0, MPI_DOUBLE); }
static double call_heap_8b(void) { return broadcast(heap, 1, MPI_DOUBLE); }
static double call_heap_64m(void) { return broadcast(heap, 8 * MIB, MPI_DOUBLE); }
static double call_global_8m(void) { return broadcast(global, MIB, MPI_DOUBLE); }

static double call_stack_512k(void) {
  double local[MIB / 16] = {0};
  return broadcast(local, MIB / 16, MPI_DOUBLE);
}

static double call_million_blocks(void) {
  MPI_Datatype column;
  MPI_Type_vector(MIB, 1, 8, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  const double time = broadcast(heap, 1, column);
  MPI_Type_free(&column);
  return time;
}

static double malloc_and_free(void) {
  RETURN_BEST_TIME(500000, 1, void* volatile block = malloc(16 + repeat % 256); free(block));
}

static double billion_blocks_bytes(void) {
  enum { TYPES = 20000 };
  static MPI_Datatype types[TYPES];
  const double before = bytes_in_use();
  for (int i = 0; i < TYPES; i++) {
    MPI_Type_vector(1000000000, 1, 2, MPI_CHAR, &types[i]);
    MPI_Type_commit(&types[i]);
  }
  const double each = (bytes_in_use() - before) / TYPES;
  for (int i = 0; i < TYPES; i++) MPI_Type_free(&types[i]);
  return each;
}

static MPI_Request requests[100000];

/* Cancelled receives keep the library's own matching out of the figure. */
static void post(int count, long step) {
  for (int i = 0; i < count; i++) {
    MPI_Irecv(&heap[i * step % count], 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[i]);
  }
}

static void withdraw(int count) {
  for (int i = 0; i < count; i++) MPI_Cancel(&requests[i]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static double pending(int count, long step) { RETURN_BEST_TIME(100000 / count, count, post(count, step); withdraw(count)); }
static double pending_1000(void) { return pending(1000, 1); }
static double pending_100000(void) { return pending(100000, 1); }
static double scattered_1000(void) { return pending(1000, 7919); }
static double scattered_100000(void) { return pending(100000, 7919); }

static double pending_bytes(void) {
  const double before = bytes_in_use();
  post(100000, 1);
  const double each = (bytes_in_use() - before) / 100000;
  withdraw(100000);
  return each;
}

static double bytes_after(int exchanges) {
  for (int i = 0; i < exchanges; i++) {
    MPI_Irecv(&heap[i % 1000], 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&heap[1000 + i % 999], 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  return bytes_in_use();
}

static double ten_million_growth_bytes(void) {
  const double warm = bytes_after(10000);
  return bytes_after(5000000) - warm;
}

/* A sweep over a cube whose six faces are pending sends, as in a halo exchange. */
static void sweep(const MPI_Datatype* faces) {
  double(*now)[SIDE][SIDE] = (void*)heap, (*next)[SIDE][SIDE] = (void*)(heap + 2 * MIB);
  for (int face = 0; face < 6; face++) {
    MPI_Irecv(heap + 4 * MIB + face * SIDE * SIDE, SIDE * SIDE, MPI_DOUBLE, 0, face, MPI_COMM_SELF, &requests[face]);
    MPI_Isend(now, 1, faces[face], 0, face, MPI_COMM_SELF, &requests[6 + face]);
  }
  for (int x = 1; x < SIDE - 1; x++)
    for (int y = 1; y < SIDE - 1; y++)
      for (int z = 1; z < SIDE - 1; z++)
        next[x][y][z] = now[x - 1][y][z] + now[x + 1][y][z] + now[x][y - 1][z] + now[x][y + 1][z] +
                        now[x][y][z - 1] + now[x][y][z + 1] - 6 * now[x][y][z];
  MPI_Waitall(12, requests, MPI_STATUSES_IGNORE);
}

static double stencil(void) {
  MPI_Datatype faces[6];
  for (int face = 0; face < 6; face++) {
    int sizes[] = {SIDE, SIDE, SIDE}, subsizes[] = {SIDE, SIDE, SIDE}, starts[] = {0, 0, 0};
    subsizes[face / 2] = 1;
    starts[face / 2] = face % 2 ? SIDE - 2 : 1;
    MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &faces[face]);
    MPI_Type_commit(&faces[face]);
  }
  RETURN_BEST_TIME(4, 1, sweep(faces));
}

#define COST(function) {#function, function}
/* Those that watch memory come first, before the others have left any to reuse. */
static const struct { const char* name; double (*measure)(void); } costs[] = {
    COST(ten_million_growth_bytes), COST(pending_bytes), COST(billion_blocks_bytes),
    COST(call_empty), COST(call_heap_8b), COST(call_heap_64m), COST(call_global_8m),
    COST(call_stack_512k), COST(call_million_blocks), COST(malloc_and_free),
    COST(pending_1000), COST(pending_100000), COST(scattered_1000), COST(scattered_100000), COST(stencil),
};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  heap = calloc(8 * MIB, sizeof *heap);
  for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
    int is_wanted = argc == 1;
    for (int name = 1; name < argc; name++) is_wanted |= strcmp(argv[name], costs[i].name) == 0;
    if (is_wanted) printf("%s\t%.1f\n", costs[i].name, costs[i].measure());
  }
  free(heap);
  return MPI_Finalize();
}
