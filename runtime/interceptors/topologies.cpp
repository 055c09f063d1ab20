// Process topologies.

#include <fmt/core.h>

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/interceptors/new_communicator.h"

namespace mpisan {
namespace {

using namespace role;
using NewComm = New<Communicators>;

// Arrays that Fortran passes as logicals are checked for their length only.
void reads_flags(Call& call, const int* flags, Count length, const char* argument) {
  call.use({address_of(flags), length * Offset{sizeof(int)}, &plain_byte()}, Access::read,
           argument);
}

void check_grid(Call& call, MPI_Comm handle, int ndims, const int* dims, const int* periods) {
  const CommunicatorState* comm = call.communicator(handle);
  if (comm == nullptr || !call.count(ndims, "ndims") || !call.reads(dims, ndims, "dims")) return;
  reads_flags(call, periods, ndims, "periods");
  Count processes = 1;
  for (int dimension = 0; dimension < ndims && processes <= comm->size; ++dimension) {
    if (!call.count(dims[dimension], "dimension")) return;
    processes *= dims[dimension];
  }
  if (processes > comm->size) {
    call.object(other_objection(
        fmt::format("is given a grid of more processes than the communicator's {}", comm->size)));
  }
}

// Empty if the communicator is no grid.
std::optional<int> dimensions_of(Call& call, MPI_Comm comm) {
  if (call.communicator(comm) == nullptr) return std::nullopt;
  int topology = MPI_UNDEFINED;
  int dimensions = 0;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART && PMPI_Cartdim_get(comm, &dimensions) == MPI_SUCCESS) return dimensions;
  call.object(other_objection("is given a communicator that has no Cartesian topology"));
  return std::nullopt;
}

void check_get(Call& call, MPI_Comm comm, int maxdims, int* dims, int* periods, int* coords) {
  const int written = std::min(maxdims, dimensions_of(call, comm).value_or(0));
  call.count(maxdims, "maxdims");
  call.writes(dims, written, "dims");
  call.writes(periods, written, "periods");
  call.writes(coords, written, "coords");
}

void check_rank(Call& call, MPI_Comm comm, const int* coords, int* rank) {
  call.reads(coords, dimensions_of(call, comm).value_or(0), "coords");
  call.writes(rank, 1, "rank");
}

void check_coords(Call& call, MPI_Comm comm, int rank, int maxdims, int* coords) {
  const std::optional<int> dimensions = dimensions_of(call, comm);
  if (!dimensions || !call.within(rank, 0, call.communicator(comm)->size - 1, "rank") ||
      !call.count(maxdims, "maxdims"))
    return;
  call.writes(coords, std::min(maxdims, *dimensions), "coords");
}

void check_shift(Call& call, MPI_Comm comm, int direction, int /*disp*/, int* source, int* dest) {
  const std::optional<int> dimensions = dimensions_of(call, comm);
  if (dimensions && (direction < 0 || direction >= *dimensions)) {
    call.object(tolerated(out_of_range("direction", direction, 0, *dimensions - 1)));
  }
  call.writes(source, 1, "rank_source");
  call.writes(dest, 1, "rank_dest");
}

void check_sub(Call& call, MPI_Comm comm, const int* remain_dims) {
  reads_flags(call, remain_dims, dimensions_of(call, comm).value_or(0), "remain_dims");
}

void check_dims(Call& call, int nnodes, int ndims, int* dims) {
  if (call.count(nnodes, "nnodes") && call.count(ndims, "ndims")) call.writes(dims, ndims, "dims");
}

void check_graph(Call& call, MPI_Comm handle, int nnodes, const int* index, const int* edges) {
  const CommunicatorState* comm = call.communicator(handle);
  if (comm == nullptr || !call.within(nnodes, 0, comm->size, "nnodes") ||
      !call.reads(index, nnodes, "index"))
    return;
  if (nnodes > 0) call.reads(edges, index[nnodes - 1], "edges");
}

void reads_edges(Call& call, Count degree, const int* ranks, const int* weights) {
  if (!call.count(degree, "degree") || !call.reads(ranks, degree, "array of ranks")) return;
  if (weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY)
    call.reads(weights, degree, "array of weights");
}

void check_adjacent(Call& call, MPI_Comm comm, int indegree, const int* sources,
                    const int* sourceweights, int outdegree, const int* destinations,
                    const int* destweights) {
  if (call.communicator(comm) == nullptr) return;
  reads_edges(call, indegree, sources, sourceweights);
  reads_edges(call, outdegree, destinations, destweights);
}

void check_distributed(Call& call, MPI_Comm comm, int n, const int* sources, const int* degrees,
                       const int* destinations, const int* weights) {
  if (call.communicator(comm) == nullptr || !call.count(n, "n") ||
      !call.reads(sources, n, "sources") || !call.reads(degrees, n, "degrees"))
    return;
  Count edges = 0;
  for (int index = 0; index < n; ++index) edges += degrees[index];
  reads_edges(call, edges, destinations, weights);
}

void check_graph_neighbors(Call& call, MPI_Comm handle, int rank, int maxneighbors,
                           int* neighbors) {
  const CommunicatorState* comm = call.communicator(handle);
  int topology = MPI_UNDEFINED;
  int degree = 0;
  if (comm == nullptr || !call.within(rank, 0, comm->size - 1, "rank")) return;
  PMPI_Topo_test(handle, &topology);
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(handle, rank, &degree);
  call.writes(neighbors, std::min(maxneighbors, degree), "neighbors");
}

void check_distributed_neighbors(Call& call, MPI_Comm handle, int maxindegree, int* sources,
                                 int* /*sourceweights*/, int maxoutdegree, int* destinations) {
  CommunicatorState* comm = call.communicator(handle);
  const Neighbors* neighbors = comm == nullptr ? nullptr : Communicators::neighbors(handle, *comm);
  if (neighbors == nullptr) return;
  call.writes(sources, std::min<Count>(maxindegree, std::ssize(neighbors->sources)), "sources");
  call.writes(destinations, std::min<Count>(maxoutdegree, std::ssize(neighbors->destinations)),
              "destinations");
}

}  // namespace

MPISAN_INTERCEPT(Topo_test, Roles<Comm, Out>);
MPISAN_INTERCEPT(Dims_create, Checked<check_dims>);

MPISAN_INTERCEPT(Cart_create,
                 Offspring<CheckedThen<check_grid, Roles<Any, Any, Any, Any, Any, NewComm>>>);
MPISAN_INTERCEPT(Cart_map, CheckedThen<check_grid, Roles<Any, Any, Any, Any, Out>>);
MPISAN_INTERCEPT(Cart_sub, Offspring<CheckedThen<check_sub, Roles<Any, Any, NewComm>>>);
MPISAN_INTERCEPT(Cartdim_get, Roles<Comm, Out>);
MPISAN_INTERCEPT(Cart_get, Checked<check_get>);
MPISAN_INTERCEPT(Cart_rank, Checked<check_rank>);
MPISAN_INTERCEPT(Cart_coords, Checked<check_coords>);
MPISAN_INTERCEPT(Cart_shift, Checked<check_shift>);

MPISAN_INTERCEPT(Graph_create,
                 Offspring<CheckedThen<check_graph, Roles<Any, Any, Any, Any, Any, NewComm>>>);
MPISAN_INTERCEPT(Graph_map, CheckedThen<check_graph, Roles<Any, Any, Any, Any, Out>>);
MPISAN_INTERCEPT(Graphdims_get, Roles<Comm, Out, Out>);
MPISAN_INTERCEPT(Graph_get, Roles<Comm, Size, Size, Any, Any>);
MPISAN_INTERCEPT(Graph_neighbors_count, Roles<Comm, Any, Out>);
MPISAN_INTERCEPT(Graph_neighbors, Checked<check_graph_neighbors>);

MPISAN_INTERCEPT(Dist_graph_create,
                 Offspring<CheckedThen<check_distributed,
                                       Roles<Any, Any, Any, Any, Any, Any, Hints, Any, NewComm>>>);
MPISAN_INTERCEPT(
    Dist_graph_create_adjacent,
    Offspring<CheckedThen<check_adjacent,
                          Roles<Any, Any, Any, Any, Any, Any, Any, Hints, Any, NewComm>>>);
MPISAN_INTERCEPT(Dist_graph_neighbors_count, Roles<Comm, Out, Out, Out>);
MPISAN_INTERCEPT(Dist_graph_neighbors, Checked<check_distributed_neighbors>);

}  // namespace mpisan
