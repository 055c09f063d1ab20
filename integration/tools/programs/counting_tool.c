// Another tool on the profiling interface.
#include <mpi.h>
#include <stdio.h>

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  puts("the tool saw MPI_Bcast");
  return PMPI_Bcast(buffer, count, datatype, root, comm);
}
