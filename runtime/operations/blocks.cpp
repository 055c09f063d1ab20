#include "runtime/operations/blocks.h"

#include <algorithm>
#include <limits>

namespace mpisan {
namespace {

// An overflow gives a value that the bounds check is sure to refuse.
Count saturated_product(Count left, Count right) {
  Count product = 0;
  return __builtin_mul_overflow(left, right, &product) ? std::numeric_limits<Count>::max() / 2
                                                       : product;
}

class BlockList {
 public:
  BlockList(Operation& operation, const BlockLayout& layout, const BlockUse& use)
      : operation_(operation), layout_(layout), use_(use) {}

  void add(int peer, Offset displacement, Count count, const Typemap* type) {
    const bool is_own = use_.own_block == peer;
    if (type == nullptr || count == 0 || (is_own && !use_.is_own_block_read)) return;
    const Access access = is_own ? Access::read : use_.access;
    const Address buffer = address_of(layout_.buffer.address);
    const auto origin = static_cast<Address>(static_cast<std::uint64_t>(buffer) + displacement);
    if (last_ != nullptr && last_->region.type == type && last_->access == access &&
        layout_.datatypes == nullptr &&
        origin - last_->region.origin ==
            saturated_product(last_->region.count, type->bounds.extent)) {
      last_->region.count += count;
      return;
    }
    last_ = operation_.add(
        {.region = {origin, count, type},
         .buffer = buffer,
         .argument = layout_.buffer.names.buffer,
         .access = access,
         .is_updated = use_.is_updated,
         .steps_by_extent = layout_.datatypes == nullptr && (displacement != 0 || use_.peers > 1),
         .has_explicit_displacement = layout_.datatypes != nullptr});
  }

 private:
  Operation& operation_;
  const BlockLayout& layout_;
  const BlockUse& use_;
  Transfer* last_ = nullptr;
};

void add_even_blocks(Operation& operation, const BlockLayout& layout, const BlockUse& use) {
  const Typemap* type = operation.typemap_of(layout.buffer);
  if (type == nullptr) return;
  BlockList blocks(operation, layout, use);
  const auto add_peers = [&](int first, int end) {
    if (first >= end) return;
    const Count count = layout.buffer.count;
    blocks.add(first, saturated_product(saturated_product(first, count), type->bounds.extent),
               saturated_product(end - first, count), type);
  };
  if (use.neighbors != nullptr) {
    for (int peer = 0; peer < use.peers; ++peer) {
      if (use.has_peer(peer)) add_peers(peer, peer + 1);
    }
  } else if (use.own_block) {
    add_peers(0, *use.own_block);
    add_peers(*use.own_block, *use.own_block + 1);
    add_peers(*use.own_block + 1, use.peers);
  } else {
    add_peers(0, use.peers);
  }
}

bool add_arrays(Operation& operation, const BlockLayout& layout, int peers) {
  const bool is_send = &layout.buffer.names == &BufferArgument::send;
  if (!operation.add_array(layout.counts->region(peers), is_send ? "sendcounts" : "recvcounts") ||
      !operation.add_array(layout.displacements->region(peers), is_send ? "sdispls" : "rdispls")) {
    return false;
  }
  if (layout.datatypes == nullptr) return true;
  const Region datatypes = Call::region_of(layout.datatypes, peers);
  const char* argument = is_send ? "sendtypes" : "recvtypes";
  // The Fortran bindings pass a copy, which they may free before the wait.
  return operation.call.is_through_binding() ? operation.call.use(datatypes, Access::read, argument)
                                             : operation.add_array(datatypes, argument);
}

void add_uneven_blocks(Operation& operation, const BlockLayout& layout, const BlockUse& use,
                       std::vector<Region>& listed) {
  if (use.peers == 0 || !add_arrays(operation, layout, use.peers)) return;
  if (operation.collective) listed.resize(use.peers);
  BlockList blocks(operation, layout, use);
  const Typemap* type = nullptr;
  for (int peer = 0; peer < use.peers && !operation.call.is_refused(); ++peer) {
    const Count count = (*layout.counts)[peer];
    if (count == 0 || !use.has_peer(peer)) continue;
    if (type == nullptr || count < 0 || layout.datatypes != nullptr) {
      const MPI_Datatype datatype =
          layout.datatypes != nullptr ? layout.datatypes[peer] : layout.buffer.datatype;
      type = operation.typemap_of({layout.buffer.address, count, datatype, layout.buffer.names});
    }
    const Offset unit = layout.datatypes != nullptr || type == nullptr ? 1 : type->bounds.extent;
    const Offset displacement = saturated_product((*layout.displacements)[peer], unit);
    blocks.add(peer, displacement, count, type);
    if (!listed.empty())
      listed[peer] = {address_of(layout.buffer.address) + displacement, count, type};
  }
}

}  // namespace

peers::Side add_blocks(Operation& operation, const BlockLayout& layout, const BlockUse& use) {
  peers::Side side{.size = use.peers, .advances = true};
  if (operation.collective && use.neighbors != nullptr) side.neighbors = *use.neighbors;
  if (layout.counts == nullptr) {
    add_even_blocks(operation, layout, use);
    side.block = region_of(layout.buffer);
  } else {
    add_uneven_blocks(operation, layout, use, side.blocks);
    side.block.count = 1;  // Unknown, unless the arrays could be read.
  }
  return side;
}

}  // namespace mpisan
