#include "runtime/handles/handles.h"

namespace mpisan {
namespace {

Neighbors grid_neighbors(MPI_Comm comm) {
  int dimensions = 0;
  PMPI_Cartdim_get(comm, &dimensions);
  std::vector<int> ranks;
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    int before = 0;
    int after = 0;
    PMPI_Cart_shift(comm, dimension, 1, &before, &after);
    ranks.insert(ranks.end(), {before, after});
  }
  return {ranks, ranks};
}

Neighbors graph_neighbors(MPI_Comm comm, int rank) {
  int degree = 0;
  PMPI_Graph_neighbors_count(comm, rank, &degree);
  std::vector<int> ranks(degree);
  if (degree > 0) PMPI_Graph_neighbors(comm, rank, degree, ranks.data());
  return {ranks, ranks};
}

// Some libraries let MPI_PROC_NULL stand in these lists too.
Neighbors distributed_neighbors(MPI_Comm comm) {
  int in_degree = 0;
  int out_degree = 0;
  int is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(comm, &in_degree, &out_degree, &is_weighted);
  std::vector<int> ranks(in_degree + out_degree + 1);
  std::vector<int> weights(ranks.size());
  PMPI_Dist_graph_neighbors(comm, in_degree, ranks.data(), weights.data(), out_degree,
                            &ranks[in_degree], &weights[in_degree]);
  const auto middle = ranks.begin() + in_degree;
  return {{ranks.begin(), middle}, {middle, middle + out_degree}};
}

}  // namespace

CommunicatorState Communicators::describe(MPI_Comm comm) {
  CommunicatorState state;
  int is_inter = 0;
  PMPI_Comm_rank(comm, &state.rank);
  PMPI_Comm_size(comm, &state.size);
  PMPI_Comm_test_inter(comm, &is_inter);
  if (is_inter != 0) PMPI_Comm_remote_size(comm, &state.remote_size);
  return state;
}

const Neighbors* Communicators::neighbors(MPI_Comm comm, CommunicatorState& state) {
  if (!state.neighbors) {
    int topology = MPI_UNDEFINED;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART) state.neighbors = grid_neighbors(comm);
    if (topology == MPI_GRAPH) state.neighbors = graph_neighbors(comm, state.rank);
    if (topology == MPI_DIST_GRAPH) state.neighbors = distributed_neighbors(comm);
  }
  return state.neighbors ? &*state.neighbors : nullptr;
}

}  // namespace mpisan
