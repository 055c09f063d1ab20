// The C half of transparency.F90.
#include <mpi.h>

static void multiply(void* in, void* inout, int* length, MPI_Datatype* type) {
  for (int i = 0; i < *length && *type == MPI_INTEGER; i++) ((int*)inout)[i] *= ((int*)in)[i];
}

void exchange_in_c(MPI_Fint* comm_handle, MPI_Fint* type_handle, MPI_Fint* request_handle,
                   MPI_Fint* op_handle, int* inbox) {
  MPI_Comm comm = MPI_Comm_f2c(*comm_handle);
  MPI_Datatype pair = MPI_Type_f2c(*type_handle);
  MPI_Request request;
  MPI_Op op;
  int rank;
  MPI_Comm_rank(comm, &rank);
  MPI_Irecv(inbox, 1, pair, 1 - rank, 0, comm, &request);
  MPI_Send((int[]){rank + 2, rank + 4}, 1, pair, 1 - rank, 0, comm);
  MPI_Type_free(&pair);
  MPI_Op_create(multiply, 1, &op);
  *type_handle = MPI_Type_c2f(pair);
  *request_handle = MPI_Request_c2f(request);
  *op_handle = MPI_Op_c2f(op);
}
