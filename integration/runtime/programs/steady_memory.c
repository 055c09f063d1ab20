// Repeats each kind of work, and prints how many bytes the heap grew by in each repetition.
#include <limits.h>
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 4, REPEATS = 400 };
static int rank, peer;
static int out[64], in[64];

static void chosen_types(int round) {
  MPI_Datatype type;
  MPI_Type_match_size(MPI_TYPECLASS_REAL, round % 2 ? 4 : 8, &type);
  MPI_Type_create_f90_integer(5, &type);
}

static void contents(int round) {
  MPI_Datatype row, matrix, part;
  int integers[3];
  MPI_Type_contiguous(1 + round, MPI_FLOAT_INT, &row);
  MPI_Type_vector(2, 1, 2, row, &matrix);
  MPI_Type_get_contents(row, 3, 0, 1, integers, NULL, &part);
  MPI_Type_get_contents(matrix, 3, 0, 1, integers, NULL, &part);
  MPI_Type_free(&part);
  MPI_Type_free(&matrix);
  MPI_Type_free(&row);
}

static void new_datatypes(int round) {
  const int places[] = {0, 1 + round % 7, 9 + round / 7 % 50};
  MPI_Datatype type;
  MPI_Type_create_indexed_block(3, 1, places, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(out, 1, type, peer, 0, in, 1, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Bcast(in, 1, type, 0, MPI_COMM_WORLD);
  MPI_Type_free(&type);
}

static void requests(int round) {
  MPI_Request pending[3];
  MPI_Recv_init(in, 8, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending[0]);
  MPI_Start(&pending[0]);
  MPI_Isend(out, 1 + round % 8, MPI_INT, peer, 1, MPI_COMM_WORLD, &pending[1]);
  MPI_Iallreduce(out, in + 8, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &pending[2]);
  MPI_Waitall(3, pending, MPI_STATUSES_IGNORE);
  MPI_Request_free(&pending[0]);
}

static void abandoned_requests(int round) {
  MPI_Request request;
  MPI_Message message;
  MPI_Irecv(in, 1, MPI_INT, peer, 2, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Isend(out, 1 + round % 8, MPI_INT, peer, 3, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Mprobe(peer, 3, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 8, MPI_INT, &message, MPI_STATUS_IGNORE);
}

#if MPI_VERSION >= 4
static void exchanges(int round) {
  MPI_Request request;
  MPI_Isendrecv(out, 1 + round % 2, MPI_INT, 0, 4, in, 2, MPI_INT, 0, 4, MPI_COMM_SELF, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
#endif

static void communicators(int round) {
  MPI_Comm comm;
  MPI_Group group;
  MPI_Comm_split(MPI_COMM_WORLD, round % 2 * rank, 0, &comm);
  MPI_Comm_group(comm, &group);
  MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, comm);
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
}

static void keep(void* from, void* into, int* length, MPI_Datatype* type) {}

static void operations(int round) {
  MPI_Op op;
  MPI_Op_create(keep, round % 2, &op);
  MPI_Allreduce(out, in, 4, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
}

static void windows(int round) {
  int* memory;
  MPI_Win window;
  MPI_Win_allocate(256, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 1, MPI_INT, peer, round % 64, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

static void files(int round) {
  MPI_File file;
  MPI_Datatype element, view;
  MPI_Offset start;
  char representation[MPI_MAX_DATAREP_STRING];
  MPI_File_open(MPI_COMM_SELF, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, round, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_get_view(file, &start, &element, &view, representation);
  MPI_File_close(&file);
}

// A leak shows in each batch, and the filling of a cache or a pool only in some.
static void measure(const char* name, void (*work)(int round), int repeats) {
  long least = LONG_MAX;
  for (int batch = 0; batch < BATCHES; ++batch) {
    const long before = mallinfo2().uordblks;
    for (int round = 0; round < repeats; ++round) work(batch * repeats + round);
    const long growth = (long)mallinfo2().uordblks - before;
    if (growth < least) least = growth;
  }
  if (rank == 0) printf("%s %ld\n", name, least / repeats);
}

#define MEASURE(work, repeats) measure(#work, work, repeats)

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  peer = 1 - rank;
  MEASURE(chosen_types, REPEATS);
  MEASURE(contents, REPEATS);
  MEASURE(new_datatypes, REPEATS);
  MEASURE(requests, REPEATS);
  MEASURE(abandoned_requests, REPEATS);
#if MPI_VERSION >= 4
  MEASURE(exchanges, REPEATS);
#endif
  MEASURE(communicators, REPEATS);
  MEASURE(operations, REPEATS);
  MEASURE(windows, REPEATS / 4);
  // In some runs MPICH loses memory with each file, and then never gives the same handle twice.
#ifndef MPICH
  MEASURE(files, REPEATS);
#endif
  return MPI_Finalize();
}
