// Collective communication, neighbourhoods included.

#include "runtime/operations/blocks.h"
#include "runtime/operations/forms.h"
#include "runtime/windows/barrier.h"

namespace mpisan {
namespace {

using peers::Collective;
using Role = Transfer::Role;
using Type = MPI_Datatype;
using Array = Numbers;
constexpr auto& sent = BufferArgument::send;
constexpr auto& received = BufferArgument::receive;
constexpr BufferArgument::Names operands{"sendbuf", "count", "datatype"};
constexpr BufferArgument::Names results{"recvbuf", "count", "datatype"};

CommunicatorState* collective_on(Operation& operation, MPI_Comm comm) {
  operation.comm = comm;
  operation.is_collective = true;
  CommunicatorState* state = operation.call.communicator(comm);
  operation.context = peers::context_of(state);
  if (operation.context != nullptr) operation.collective.emplace();
  return state;
}

// What the other ranks are to agree with. Across groups, that is only the function.
void tell_peers(Operation& operation, const auto& describe) {
  if (operation.collective && !operation.context->is_inter()) describe(*operation.collective);
}

peers::Side with_one(int peer, const Region& block) { return {peer, 1, block}; }
peers::Side with_all(const CommunicatorState& comm, const Region& block) {
  return {0, comm.size, block};
}

bool is_in_place(const void* buffer, const CommunicatorState& comm) {
  return buffer == MPI_IN_PLACE && !comm.is_inter();
}

// This rank's part in a collective with a root.
struct Rooted {
  const CommunicatorState* comm = nullptr;
  bool is_root = false;
  // Sends to the root or receives from it. Across groups, the root's own group does not.
  bool is_member = false;
};

Rooted rooted_on(Operation& operation, int root, MPI_Comm handle) {
  const CommunicatorState* comm = collective_on(operation, handle);
  if (comm == nullptr) return {};
  if (comm->is_inter() && (root == MPI_ROOT || root == MPI_PROC_NULL))
    return {comm, root == MPI_ROOT, false};
  if (!operation.call.within(root, 0, comm->peer_count() - 1, "root")) return {};
  tell_peers(operation, [&](Collective& all) { all.terms.root = root; });
  return {comm, !comm->is_inter() && root == comm->rank, true};
}

void barrier(Operation& operation, MPI_Comm comm) {
  collective_on(operation, comm);
  tell_peers(operation, [](Collective& all) { all.synchrony = peers::Synchrony::all; });
}

void broadcast(Operation& operation, void* buffer, Count count, Type datatype, int root,
               MPI_Comm comm) {
  static constexpr BufferArgument::Names names{"buffer", "count", "datatype"};
  const Rooted part = rooted_on(operation, root, comm);
  if (!part.is_root && !part.is_member) return;
  operation.add({buffer, count, datatype, names}, part.is_root ? Access::read : Access::write);
  tell_peers(operation, [&](Collective& all) {
    const Region block = region_of({buffer, count, datatype});
    all.source = root;
    if (part.is_root) {
      all.sends = with_all(*part.comm, block);
    } else {
      all.receives = with_one(root, block);
    }
  });
}

// A gather writes the root's blocks and reads each member's own buffer; a scatter does the reverse.
void with_root(Operation& operation, const BlockLayout& blocks, Access at_root,
               const BufferArgument& own, int root, MPI_Comm comm) {
  const Rooted part = rooted_on(operation, root, comm);
  const bool in_place = part.is_root && is_in_place(own.address, *part.comm);
  if (part.is_member && !in_place)
    operation.add(own, at_root == Access::write ? Access::read : Access::write);
  peers::Side of_root;
  if (part.is_root) {
    of_root = add_blocks(
        operation, blocks,
        {at_root, part.comm->peer_count(), in_place ? std::optional(root) : std::nullopt});
  }
  tell_peers(operation, [&](Collective& all) {
    all.sends = with_one(root, in_place ? of_root.at(root) : region_of(own));
    all.receives = std::move(of_root);
    if (at_root == Access::read) {
      std::swap(all.sends, all.receives);
      all.source = root;
    }
    all.is_uneven = blocks.counts != nullptr;
  });
}

void gather(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
            void* recvbuf, Count recvcount, Type recvtype, int root, MPI_Comm comm) {
  with_root(operation, {{recvbuf, recvcount, recvtype, received}}, Access::write,
            {sendbuf, sendcount, sendtype, sent}, root, comm);
}

void gather_v(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
              void* recvbuf, Array recvcounts, Array displs, Type recvtype, int root,
              MPI_Comm comm) {
  with_root(operation, {{recvbuf, 0, recvtype, received}, &recvcounts, &displs}, Access::write,
            {sendbuf, sendcount, sendtype, sent}, root, comm);
}

void scatter(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
             void* recvbuf, Count recvcount, Type recvtype, int root, MPI_Comm comm) {
  with_root(operation, {{sendbuf, sendcount, sendtype, sent}}, Access::read,
            {recvbuf, recvcount, recvtype, received}, root, comm);
}

void scatter_v(Operation& operation, const void* sendbuf, Array sendcounts, Array displs,
               Type sendtype, void* recvbuf, Count recvcount, Type recvtype, int root,
               MPI_Comm comm) {
  with_root(operation, {{sendbuf, 0, sendtype, sent}, &sendcounts, &displs}, Access::read,
            {recvbuf, recvcount, recvtype, received}, root, comm);
}

// Whom a rank exchanges blocks with.
enum class Among { all, neighbors };

struct Exchange {
  BlockUse sends{Access::read, 0};
  BlockUse receives{Access::write, 0};
  std::optional<int> in_place_rank{};
};

std::optional<Exchange> exchange_on(Operation& operation, Among among, const void* sendbuf,
                                    MPI_Comm handle) {
  CommunicatorState* comm = collective_on(operation, handle);
  if (comm == nullptr) return std::nullopt;
  Exchange exchange;
  if (among == Among::all) {
    exchange.sends.peers = exchange.receives.peers = comm->peer_count();
    if (is_in_place(sendbuf, *comm)) exchange.in_place_rank = comm->rank;
    return exchange;
  }
  const Neighbors* neighbors = Communicators::neighbors(handle, *comm);
  if (neighbors == nullptr) {
    operation.call.object(other_objection("is given a communicator that has no topology"));
    return std::nullopt;
  }
  exchange.sends.neighbors = &neighbors->destinations;
  exchange.sends.peers = static_cast<int>(neighbors->destinations.size());
  exchange.receives.neighbors = &neighbors->sources;
  exchange.receives.peers = static_cast<int>(neighbors->sources.size());
  return exchange;
}

void describe_exchange(Collective& all, const Exchange& exchange, const BlockLayout& layout,
                       peers::Side&& incoming) {
  all.receives = std::move(incoming);
  all.is_uneven = layout.counts != nullptr || exchange.receives.neighbors != nullptr;
  // Without data, a rank's buffer is often any pointer.
  if (all.receives.size > 0 &&
      peers::bytes_in(all.receives.at(exchange.in_place_rank.value_or(0))) > 0)
    all.terms.is_in_place = exchange.in_place_rank ? 1 : 0;
}

void gather_to_each(Operation& operation, Among among, const BufferArgument& own,
                    const BlockLayout& blocks, MPI_Comm comm) {
  auto exchange = exchange_on(operation, among, own.address, comm);
  if (!exchange) return;
  const std::vector<int>* neighbors = exchange->sends.neighbors;
  const bool has_destination =
      neighbors == nullptr || std::any_of(neighbors->begin(), neighbors->end(),
                                          [](int rank) { return rank != MPI_PROC_NULL; });
  if (has_destination && !exchange->in_place_rank) operation.add(own, Access::read);
  exchange->receives.own_block = exchange->in_place_rank;
  exchange->receives.is_own_block_read = true;
  peers::Side incoming = add_blocks(operation, blocks, exchange->receives);
  tell_peers(operation, [&](Collective& all) {
    all.sends = {0, exchange->sends.peers,
                 exchange->in_place_rank ? incoming.at(*exchange->in_place_rank) : region_of(own)};
    if (neighbors != nullptr) all.sends.neighbors = *neighbors;
    describe_exchange(all, *exchange, blocks, std::move(incoming));
  });
}

void each_to_each(Operation& operation, Among among, const BlockLayout& outgoing,
                  const BlockLayout& incoming, MPI_Comm comm) {
  auto exchange = exchange_on(operation, among, outgoing.buffer.address, comm);
  if (!exchange) return;
  peers::Side sends;
  if (!exchange->in_place_rank) sends = add_blocks(operation, outgoing, exchange->sends);
  exchange->receives.own_block = exchange->in_place_rank;
  exchange->receives.is_updated = exchange->in_place_rank.has_value();
  peers::Side receives = add_blocks(operation, incoming, exchange->receives);
  tell_peers(operation, [&](Collective& all) {
    all.sends = exchange->in_place_rank ? peers::Side(receives) : std::move(sends);
    describe_exchange(all, *exchange, incoming, std::move(receives));
  });
}

template <Among among>
void allgather(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
               void* recvbuf, Count recvcount, Type recvtype, MPI_Comm comm) {
  gather_to_each(operation, among, {sendbuf, sendcount, sendtype, sent},
                 {{recvbuf, recvcount, recvtype, received}}, comm);
}

template <Among among>
void allgather_v(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
                 void* recvbuf, Array recvcounts, Array displs, Type recvtype, MPI_Comm comm) {
  gather_to_each(operation, among, {sendbuf, sendcount, sendtype, sent},
                 {{recvbuf, 0, recvtype, received}, &recvcounts, &displs}, comm);
}

template <Among among>
void alltoall(Operation& operation, const void* sendbuf, Count sendcount, Type sendtype,
              void* recvbuf, Count recvcount, Type recvtype, MPI_Comm comm) {
  each_to_each(operation, among, {{sendbuf, sendcount, sendtype, sent}},
               {{recvbuf, recvcount, recvtype, received}}, comm);
}

template <Among among>
void alltoall_v(Operation& operation, const void* sendbuf, Array sendcounts, Array sdispls,
                Type sendtype, void* recvbuf, Array recvcounts, Array rdispls, Type recvtype,
                MPI_Comm comm) {
  each_to_each(operation, among, {{sendbuf, 0, sendtype, sent}, &sendcounts, &sdispls},
               {{recvbuf, 0, recvtype, received}, &recvcounts, &rdispls}, comm);
}

template <Among among>
void alltoall_w(Operation& operation, const void* sendbuf, Array sendcounts, Array sdispls,
                const Type* sendtypes, void* recvbuf, Array recvcounts, Array rdispls,
                const Type* recvtypes, MPI_Comm comm) {
  each_to_each(operation, among,
               {{sendbuf, 0, MPI_DATATYPE_NULL, sent}, &sendcounts, &sdispls, sendtypes},
               {{recvbuf, 0, MPI_DATATYPE_NULL, received}, &recvcounts, &rdispls, recvtypes}, comm);
}

// Reductions.

struct Reduction {
  const void* sendbuf;
  void* recvbuf;
  Type datatype;
  MPI_Op op;
  // How many elements this rank gives and gets, if it does.
  std::optional<Count> given;
  std::optional<Count> gotten;
  bool may_be_in_place;
};

void add_reduction(Operation& operation, const Reduction& reduction) {
  if (reduction.sendbuf == MPI_IN_PLACE && reduction.may_be_in_place) {
    const Access access = reduction.gotten ? Access::write : Access::read;
    Transfer* both = operation.add(
        {reduction.recvbuf, *reduction.given, reduction.datatype, results}, access, Role::operand);
    if (both != nullptr) both->is_updated = true;
  } else {
    if (reduction.given)
      operation.add({reduction.sendbuf, *reduction.given, reduction.datatype, operands},
                    Access::read, Role::operand);
    if (reduction.gotten)
      operation.add({reduction.recvbuf, *reduction.gotten, reduction.datatype, results},
                    Access::write, Role::operand);
  }
  operation.reduce_with(reduction.op, reduction.datatype);
}

std::optional<Count> only_if(bool condition, Count count) {
  return condition ? std::optional(count) : std::nullopt;
}

void reduce(Operation& operation, const void* sendbuf, void* recvbuf, Count count, Type datatype,
            MPI_Op op, int root, MPI_Comm comm) {
  const Rooted part = rooted_on(operation, root, comm);
  if (!part.is_root && !part.is_member) return;
  add_reduction(operation, {sendbuf, recvbuf, datatype, op, only_if(part.is_member, count),
                            only_if(part.is_root, count), part.is_root && part.is_member});
  tell_peers(operation, [&](Collective& all) {
    all.sends = with_one(root, region_of({sendbuf, count, datatype}));
    if (part.is_root) all.receives = with_all(*part.comm, all.sends.block);
  });
}

// Each rank's result needs a block from every rank.
void describe_full_reduction(Collective& all, const CommunicatorState& comm,
                             const BufferArgument& block) {
  all.receives = with_all(comm, region_of(block));
  if (block.count > 0) all.terms.is_in_place = block.address == MPI_IN_PLACE ? 1 : 0;
}

void allreduce(Operation& operation, const void* sendbuf, void* recvbuf, Count count, Type datatype,
               MPI_Op op, MPI_Comm handle) {
  const CommunicatorState* comm = collective_on(operation, handle);
  if (comm == nullptr) return;
  add_reduction(operation, {sendbuf, recvbuf, datatype, op, count, count, !comm->is_inter()});
  tell_peers(operation, [&](Collective& all) {
    describe_full_reduction(all, *comm, {sendbuf, count, datatype});
  });
}

template <bool is_inclusive>
void scan(Operation& operation, const void* sendbuf, void* recvbuf, Count count, Type datatype,
          MPI_Op op, MPI_Comm handle) {
  const CommunicatorState* comm = collective_on(operation, handle);
  if (comm == nullptr) return;
  add_reduction(operation, {sendbuf, recvbuf, datatype, op, count,
                            only_if(is_inclusive || comm->rank != 0, count), true});
  tell_peers(operation, [&](Collective& all) {
    all.source = 0;
    all.receives = with_one(0, region_of({sendbuf, count, datatype}));
  });
}

void reduce_scatter_block(Operation& operation, const void* sendbuf, void* recvbuf, Count recvcount,
                          Type datatype, MPI_Op op, MPI_Comm handle) {
  const CommunicatorState* comm = collective_on(operation, handle);
  Count total = 0;
  if (comm == nullptr || !operation.call.count(recvcount, "recvcount") ||
      __builtin_mul_overflow(recvcount, comm->size, &total))
    return;
  add_reduction(operation, {sendbuf, recvbuf, datatype, op, total, recvcount, !comm->is_inter()});
  tell_peers(operation, [&](Collective& all) {
    describe_full_reduction(all, *comm, {sendbuf, recvcount, datatype});
  });
}

void reduce_scatter(Operation& operation, const void* sendbuf, void* recvbuf, Array recvcounts,
                    Type datatype, MPI_Op op, MPI_Comm handle) {
  const CommunicatorState* comm = collective_on(operation, handle);
  // Unknown, unless the counts can be read.
  tell_peers(operation, [](Collective& all) {
    all = {.sends = with_one(0, {.count = 1}), .is_uneven = true};
  });
  if (comm == nullptr || !operation.add_array(recvcounts.region(comm->size), "recvcounts")) return;
  Count total = 0;
  for (int rank = 0; rank < comm->size; ++rank) {
    if (!operation.call.count(recvcounts[rank], "recvcount") ||
        __builtin_add_overflow(total, recvcounts[rank], &total))
      return;
  }
  add_reduction(operation,
                {sendbuf, recvbuf, datatype, op, total, recvcounts[comm->rank], !comm->is_inter()});
  tell_peers(operation, [&](Collective& all) {
    all.receives = with_all(*comm, region_of({recvbuf, recvcounts[comm->rank], datatype}));
    all.sends = with_all(*comm, {});
    for (int rank = 0; rank < comm->size; ++rank)
      all.sends.blocks.push_back({0, recvcounts[rank], all.receives.block.type});
  });
}

void reduce_local(Operation& operation, const void* inbuf, void* inoutbuf, Count count,
                  Type datatype, MPI_Op op) {
  static constexpr BufferArgument::Names input{"inbuf", "count", "datatype"};
  static constexpr BufferArgument::Names output{"inoutbuf", "count", "datatype"};
  operation.add({inbuf, count, datatype, input}, Access::read, Role::operand);
  if (Transfer* both =
          operation.add({inoutbuf, count, datatype, output}, Access::write, Role::operand))
    both->is_updated = true;
  operation.reduce_with(op, datatype);
}

}  // namespace

MPISAN_INTERCEPT(Barrier, EndsWindowPhases<Blocking<barrier>>);
MPISAN_INTERCEPT(Ibarrier, Nonblocking<barrier>);
MPISAN_INTERCEPT(Barrier_init, Persistent<barrier>);
MPISAN_INTERCEPT_OPERATION(Bcast, Ibcast, broadcast);
MPISAN_INTERCEPT_OPERATION(Gather, Igather, gather);
MPISAN_INTERCEPT_OPERATION(Gatherv, Igatherv, gather_v);
MPISAN_INTERCEPT_OPERATION(Scatter, Iscatter, scatter);
MPISAN_INTERCEPT_OPERATION(Scatterv, Iscatterv, scatter_v);

MPISAN_INTERCEPT_OPERATION(Allgather, Iallgather, allgather<Among::all>);
MPISAN_INTERCEPT_OPERATION(Allgatherv, Iallgatherv, allgather_v<Among::all>);
MPISAN_INTERCEPT_OPERATION(Alltoall, Ialltoall, alltoall<Among::all>);
MPISAN_INTERCEPT_OPERATION(Alltoallv, Ialltoallv, alltoall_v<Among::all>);
MPISAN_INTERCEPT_OPERATION(Alltoallw, Ialltoallw, alltoall_w<Among::all>);

MPISAN_INTERCEPT_OPERATION(Neighbor_allgather, Ineighbor_allgather, allgather<Among::neighbors>);
MPISAN_INTERCEPT_OPERATION(Neighbor_allgatherv, Ineighbor_allgatherv,
                           allgather_v<Among::neighbors>);
MPISAN_INTERCEPT_OPERATION(Neighbor_alltoall, Ineighbor_alltoall, alltoall<Among::neighbors>);
MPISAN_INTERCEPT_OPERATION(Neighbor_alltoallv, Ineighbor_alltoallv, alltoall_v<Among::neighbors>);
MPISAN_INTERCEPT_OPERATION(Neighbor_alltoallw, Ineighbor_alltoallw, alltoall_w<Among::neighbors>);

MPISAN_INTERCEPT_OPERATION(Reduce, Ireduce, reduce);
MPISAN_INTERCEPT_OPERATION(Allreduce, Iallreduce, allreduce);
MPISAN_INTERCEPT_OPERATION(Scan, Iscan, scan<true>);
MPISAN_INTERCEPT_OPERATION(Exscan, Iexscan, scan<false>);
MPISAN_INTERCEPT_OPERATION(Reduce_scatter_block, Ireduce_scatter_block, reduce_scatter_block);
MPISAN_INTERCEPT_OPERATION(Reduce_scatter, Ireduce_scatter, reduce_scatter);
MPISAN_INTERCEPT_LARGE(Reduce_local, Blocking<reduce_local>);

}  // namespace mpisan
