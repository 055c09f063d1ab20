#pragma once

#include <mpi.h>

#include <optional>
#include <string_view>
#include <vector>

#include "sanitizer/exchange/mismatch.h"

namespace mpisan::peers {

// Whether no rank can finish the call before all have begun it, whatever the library.
enum class Synchrony : std::uint8_t { none, all };

// What the shadow knows of the bytes that a call sends.
enum class Definedness : std::uint8_t {
  untracked,  // Nothing, or some buffer of the call must not be touched.
  defined,
  doubtful,
};

// The blocks that a rank sends in a collective, or those that it receives. A block that has a
// count but no type is one that cannot be mirrored.
struct Side {
  int first_peer = 0;
  int size = 0;
  Region block{};
  bool advances = false;         // Each peer's block follows the last, rather than being the same.
  std::vector<Region> blocks{};  // Of a v or w form, in place of `block`.
  std::vector<int> neighbors{};  // In place of the ranks from `first_peer` on.

  int peer(int index) const { return neighbors.empty() ? first_peer + index : neighbors[index]; }

  Region at(int index) const {
    if (!blocks.empty()) return blocks[index];
    if (!advances || block.type == nullptr) return block;
    return {block.origin + index * block.count * block.type->bounds.extent, block.count,
            block.type};
  }

  void for_each(const auto& visit) const {
    for (int index = 0; index < size; ++index) {
      if (peer(index) != MPI_PROC_NULL) visit(peer(index), at(index));
    }
  }
};

// One rank's view of a collective call.
struct Collective {
  Synchrony synchrony = Synchrony::none;
  Terms terms{};
  std::string_view operation{};  // Static. Empty unless it is a reduction.
  std::optional<int> source{};   // The one rank that the others' data comes from.
  Side sends{};
  Side receives{};
  // The blocks may differ from pair to pair. Otherwise all have one signature.
  bool is_uneven = false;
  bool is_duplication = false;  // It is MPI_Comm_idup.
};

inline bool is_unknown(const Region& block) { return block.count != 0 && block.type == nullptr; }
inline Offset bytes_in(const Region& block) { return block.type == nullptr ? 0 : block.size(); }

}  // namespace mpisan::peers
