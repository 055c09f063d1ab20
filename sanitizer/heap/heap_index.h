#pragma once

#include <optional>

#include "sanitizer/base/address.h"
#include "sanitizer/base/site.h"

// The exact bounds of each live heap block, kept beside the program's own allocator. It neither
// locks nor calls malloc. A block that it cannot hold is simply unknown.
namespace mpisan::heap {

struct Block {
  Range bytes;
  Site allocated_at;
  bool was_lent = false;
};

void add(Range bytes, Site allocated_at);

// Forgets the block that starts at `begin`, and gives it.
std::optional<Block> remove(Address begin);
// How often this thread has called that.
inline constinit thread_local std::uint64_t removals = 0;

// The block that holds `address`, or the empty one that starts there.
std::optional<Range> find(Address address);

// The same for blocks that this thread found lately only: a few nanoseconds, hit or miss.
// Empty on a miss, since an optional would not be returned in registers.
Range find_recent(Address address);

// The address of a word that changes if this live block is freed or resized.
Address word_of(Range block);

// The block that ends just before `address`, if no other block can lie there.
std::optional<Range> find_just_before(Address address);

// glibc's allocator keeps a header between any two blocks; others do not.
inline bool blocks_have_headers = false;

Site allocated_at(Range block);

// Lets free() pass by all other blocks without looking at the loans.
void mark_lent(Range block);

}  // namespace mpisan::heap
