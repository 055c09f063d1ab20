#pragma once

#include <optional>

#include "sanitizer/debuginfo/variable.h"

namespace mpisan {

// Searches the calling thread's frames, from `caller` outwards, and the globals. `heap_block` is
// the block that holds `address`, if one does. Empty when in any doubt. Slow, and never cached
// by address: this is the verdict that reports rest on.
std::optional<Variable> find_variable(Address address, std::optional<Range> heap_block,
                                      const Frame& caller,
                                      Certainty certainty = Certainty::confirmed);

// Whether the code at `site` has debug information about its variables.
bool has_debug_information(Site site);

}  // namespace mpisan
