#pragma once

#include <mpi.h>

#include <vector>

#include "runtime/datatypes/construction.h"
#include "runtime/operations/operation.h"

// The buffer of a collective that holds one block for each peer.
namespace mpisan {

// Where each peer's block lies: evenly, by a v form's arrays, or by a w form's.
struct BlockLayout {
  BufferArgument buffer;
  const Numbers* counts = nullptr;
  const Numbers* displacements = nullptr;
  const MPI_Datatype* datatypes = nullptr;
};

struct BlockUse {
  Access access;
  int peers;
  // With MPI_IN_PLACE, this rank's own block is not received into: it is only read, or left alone.
  std::optional<int> own_block{};
  bool is_own_block_read = false;
  bool is_updated = false;
  const std::vector<int>* neighbors = nullptr;

  bool has_peer(int index) const {
    return neighbors == nullptr || (*neighbors)[index] != MPI_PROC_NULL;
  }
};

// Neighbouring blocks become one transfer, so that the usual layouts cost the same for any number
// of peers, once their arrays are read. It gives the blocks one by one as well, if the other ranks
// are to hear of them.
peers::Side add_blocks(Operation& operation, const BlockLayout& layout, const BlockUse& use);

}  // namespace mpisan
