/* What one-sided operations cost, on two ranks, for comparing runs with and without mpisan.
 *
 * Usage: one_sided [NAME...]
 * Prints "name<TAB>value". Times are nanoseconds of rank 0's own processor time for one operation,
 * the best of many batches, in which both ranks put and so both check. The rest are bytes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meters.h"

enum { CELLS = 1000, BATCHES = 300 };

static MPI_Win win;
static int peer;
static double* values;

static void put(int from, int to) { MPI_Put(&values[from], 1, MPI_DOUBLE, peer, to, 1, MPI_DOUBLE, win); }

static double best_time(void (*batch)(void), int operations) {
  double best = 1e300;
  for (int round = 0; round < BATCHES; round++) {
    const double start = nanoseconds();
    batch();
    const double each = (nanoseconds() - start) / operations;
    if (each < best) best = each;
  }
  return best;
}

static void ascending_epoch(void) {
  for (int i = 0; i < CELLS; i++) put(i, i);
  MPI_Win_fence(0, win);
}

static void scattered_epoch(void) {
  for (int i = 0; i < CELLS; i++) put(i, i * 617 % CELLS);
  MPI_Win_fence(0, win);
}

static void single_epoch(void) {
  put(0, 0);
  MPI_Win_fence(0, win);
}

static void flushed_puts(void) {
  for (int i = 0; i < CELLS; i++) {
    put(i, i * 617 % CELLS);
    MPI_Win_flush(peer, win);
  }
}

static double growth(void (*batch)(void), int batches) {
  for (int i = 0; i < batches / 100; i++) batch();
  const double warm = bytes_in_use();
  for (int i = 0; i < batches; i++) batch();
  return bytes_in_use() - warm;
}

static double fenced(double (*measure)(void (*)(void), int), void (*batch)(void), int count) {
  MPI_Win_fence(0, win);
  return measure(batch, count);
}

static double locked(double (*measure)(void (*)(void), int), void (*batch)(void), int count) {
  MPI_Win_lock_all(0, win);
  const double value = measure(batch, count);
  MPI_Win_unlock_all(win);
  return value;
}

static double put_ascending(void) { return fenced(best_time, ascending_epoch, CELLS); }
static double put_scattered(void) { return fenced(best_time, scattered_epoch, CELLS); }
static double put_and_fence(void) { return fenced(best_time, single_epoch, 1); }
static double put_and_flush(void) { return locked(best_time, flushed_puts, CELLS); }
static double million_epochs_bytes(void) { return fenced(growth, single_epoch, 1000000); }
static double ten_million_flushes_bytes(void) { return locked(growth, flushed_puts, 10000); }

#define COST(function) {#function, function}
static const struct { const char* name; double (*measure)(void); } costs[] = {
    COST(million_epochs_bytes), COST(ten_million_flushes_bytes), COST(put_ascending),
    COST(put_scattered), COST(put_and_fence), COST(put_and_flush),
};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  peer = (rank + 1) % size;
  values = calloc(CELLS, sizeof *values);
  for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
    int is_wanted = argc == 1;
    for (int name = 1; name < argc; name++) is_wanted |= strcmp(argv[name], costs[i].name) == 0;
    if (!is_wanted) continue;
    double* cells;
    MPI_Win_allocate(CELLS * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    const double value = costs[i].measure();
    MPI_Win_free(&win);
    if (rank == 0) printf("%s\t%.1f\n", costs[i].name, value);
  }
  free(values);
  return MPI_Finalize();
}
