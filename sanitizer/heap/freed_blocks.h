#pragma once

#include <optional>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/heap/heap_index.h"

// What becomes of freed blocks. An address is only surely freed while the allocator cannot have
// handed it out again, so each thread that calls MPI holds its last few blocks back.
namespace mpisan::heap {

struct FreedBlock {
  Range bytes;
  Site allocated_at;
  Site freed_at;
  bool is_held = false;  // Otherwise the memory may be in other use by now.
};

// Remembers a block. If it `is_held`, then `release` gets it later, in a later call's place.
void remember_freed(const FreedBlock& block, FunctionRef<void(Address)> release);

// More than this would push the program's own data out of the caches.
inline constexpr Offset most_bytes_held = 256 << 10;

// The latest of this thread's freed blocks that held `address`.
std::optional<FreedBlock> find_freed(Address address);

// The memory at `address` is in other use by now.
void forget_freed(Address address);

// Releases all that this thread holds.
void release_held(FunctionRef<void(Address)> release);

// Called when a block that was ever lent is about to be freed. If it returns true, the library
// still uses the block, which is then leaked if the caller `can_keep` it.
inline bool (*on_lent_block_freed)(Range block, const Frame& frame, bool can_keep) = nullptr;

}  // namespace mpisan::heap
