#pragma once

#include <optional>

#include "sanitizer/typemap/typemap.h"

// Spans filter first and equal strides compare by arithmetic. The rest gets a budget of work,
// past which the answer is "none found": an answer is always a true overlap.
namespace mpisan {

// A byte that both regions hold.
std::optional<Address> shared_byte(const Region& first, const Region& second);

// Whether the region holds any of `bytes`. It neither locks nor allocates.
bool touches(const Region& region, Range bytes);

// A byte that the region holds twice. O(1) for a typemap and count that were asked about before.
std::optional<Address> repeated_byte(const Region& region);

}  // namespace mpisan
