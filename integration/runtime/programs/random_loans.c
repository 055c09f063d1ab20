/* Holds the loans against a byte-by-byte model: random datatypes are lent, random loads and stores
 * are made, and exactly those that touch a lent byte in a forbidden direction must be reported.
 * Usage: random_loans SEED ROUNDS. Prints "agreed" and the counts, or the first disagreement. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

enum { ARENA = 203, LOANS = 4, ACCESSES = 30, SENT = 1, RECEIVED = 2 };

/* The runtime calls this after each finding that it prints. */
static int findings;
void mpisan_on_report(const char* kind) { findings += strcmp(kind, "pending-buffer-access") == 0 ? 1 : 1000; }

/* A site is reported once, so each forbidden access uses up one of these. */
#define ACCESS(T, at) if (stores) *(volatile T*)(at) = (T)sink; else sink = *(volatile T*)(at)
#define SITE(n) static void site##n(char* at, int size, int stores) { \
    if (size == 1) { ACCESS(uint8_t, at); } else if (size == 2) { ACCESS(uint16_t, at); } \
    else if (size == 4) { ACCESS(uint32_t, at); } else { ACCESS(uint64_t, at); } }
#define NAME(n) site##n,
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) TEN(X, n##4) \
    TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) TEN(X, n##8) TEN(X, n##9)
static volatile uint64_t sink;
HUNDRED(SITE, 1) HUNDRED(SITE, 2)
static void (*const sites[])(char*, int, int) = {HUNDRED(NAME, 1) HUNDRED(NAME, 2)};
enum { SITES = sizeof sites / sizeof *sites };

static int below(int limit) { return (int)(lrand48() % limit); }

/* Blocks never overlap, so that it suits a receive too. */
static MPI_Datatype random_type(int depth) {
  MPI_Datatype type;
  if (depth == 0) {
    MPI_Type_contiguous(1 + below(9), MPI_BYTE, &type);
    return type;
  }
  MPI_Datatype old = random_type(depth - 1);
  MPI_Aint lb, extent;
  MPI_Type_get_extent(old, &lb, &extent);
  const int length = 1 + below(2), lengths[2] = {length, 1};
  const MPI_Aint offsets[2] = {0, length * extent + below(11)};
  switch (below(4)) {
    case 0: MPI_Type_vector(1 + below(3), length, length + below(3), old, &type); break;
    case 1: MPI_Type_create_hvector(1 + below(3), 1, extent + below(13), old, &type); break;
    case 2: MPI_Type_create_hindexed(2, lengths, offsets, old, &type); break;
    default: MPI_Type_create_resized(old, 0, extent + below(7), &type);
  }
  MPI_Type_free(&old);
  return type;
}

/* The library itself says which bytes a datatype holds. False if it does not fit. */
static int select_bytes(MPI_Datatype type, int count, int start, char selected[ARENA]) {
  MPI_Aint lb, extent;
  int size, position = 0;
  char ones[ARENA];
  MPI_Type_get_extent(type, &lb, &extent);
  MPI_Type_size(type, &size);
  if (start + count * extent > ARENA) return 0;
  memset(ones, 1, ARENA);
  memset(selected, 0, ARENA);
  MPI_Unpack(ones, count * size, &position, selected + start, count, type, MPI_COMM_SELF);
  return 1;
}

#ifdef __SANITIZE_ADDRESS__
void __asan_get_shadow_mapping(size_t* scale, size_t* offset);
__attribute__((no_sanitize_address)) static void read_shadow(char* arena, char shadow[ARENA]) {
  size_t scale, offset;
  __asan_get_shadow_mapping(&scale, &offset);
  for (int i = 0; i < ARENA; i++) shadow[i] = *(char*)(((uintptr_t)(arena + i) >> scale) + offset);
}
#else
static void read_shadow(char* arena, char shadow[ARENA]) {
  if (VALGRIND_GET_VBITS(arena, shadow, ARENA) != 1) memset(shadow, 7, ARENA);
}
#endif

static int sites_used, expected, legal;

static void access_at_random(char* arena, char uses[LOANS][ARENA]) {
  const int size = 1 << below(4), at = below(ARENA / size) * size, stores = below(2);
  int touched = 0;
  for (int loan = 0; loan < LOANS; loan++)
    for (int i = at; i < at + size; i++) touched |= uses[loan][i];
  const int is_forbidden = (touched & RECEIVED) || (stores && touched);
  /* Under memcheck a store to free or sent bytes would change their definedness, and a wide load
   * passes if part of it is allowed. */
  if (RUNNING_ON_VALGRIND && (stores ? size > 1 || !(touched & RECEIVED) : size > 1 && is_forbidden)) return;
  if (is_forbidden && (sites_used == SITES - 1 || below(3) != 0)) return;
  sites[sites_used](arena + at, size, stores);
  sites_used += is_forbidden, expected += is_forbidden, legal += !is_forbidden;
}

static void lend_at_random(char* arena, char uses[LOANS][ARENA], int loan, MPI_Request* request) {
  MPI_Datatype type = random_type(below(3));
  MPI_Type_commit(&type);
  const int count = 1 + below(3), start = below(ARENA), use = 1 + below(2);
  char selected[ARENA];
  int fits = select_bytes(type, count, start, selected);
  for (int other = 0; other < LOANS; other++)
    for (int i = 0; i < ARENA && fits; i++) fits = !(selected[i] && uses[other][i] && ((use | uses[other][i]) & RECEIVED));
  if (fits) {
    for (int i = 0; i < ARENA; i++) uses[loan][i] = selected[i] * use;
    if (use == SENT) MPI_Isend(arena + start, count, type, 0, loan, MPI_COMM_SELF, request);
    else MPI_Irecv(arena + start, count, type, 0, LOANS, MPI_COMM_SELF, request);
  }
  MPI_Type_free(&type);
}

static void take_back(char uses[ARENA], int loan, MPI_Request* request) {
  char discarded[ARENA];
  if (memchr(uses, SENT, ARENA)) MPI_Recv(discarded, ARENA, MPI_BYTE, 0, loan, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  if (memchr(uses, RECEIVED, ARENA)) MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  memset(uses, 0, ARENA);
}

static const char* play_round(void) {
  char *arena = malloc(ARENA), uses[LOANS][ARENA] = {{0}}, before[ARENA], after[ARENA];
  MPI_Request requests[LOANS];
  for (int i = 0; i < ARENA; i++)
    if (below(3) != 0) arena[i] = 0;
  for (int loan = 0; loan < LOANS; loan++) requests[loan] = MPI_REQUEST_NULL;
  read_shadow(arena, before);
  for (int step = 0; step < 3 * LOANS; step++) {
    const int loan = below(LOANS);
    if (requests[loan] == MPI_REQUEST_NULL) lend_at_random(arena, uses, loan, &requests[loan]);
    else take_back(uses[loan], loan, &requests[loan]);
    for (int i = 0; i < ACCESSES / 3; i++) access_at_random(arena, uses);
  }
  for (int loan = 0; loan < LOANS; loan++) take_back(uses[loan], loan, &requests[loan]);
  read_shadow(arena, after);
  free(arena);
  if (findings != expected) return "the findings differ from the model's";
  return memcmp(before, after, ARENA) != 0 ? "the shadow was not restored" : NULL;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  srand48(atol(argv[1]));
  const char* fault = NULL;
  int round = 0;
  while (round < atoi(argv[2]) && !fault) fault = play_round(), round++;
  printf("%s after %d rounds: %d findings, %d forbidden and %d legal accesses\n", fault ? fault : "agreed", round, findings, expected, legal);
  return MPI_Finalize();
}
