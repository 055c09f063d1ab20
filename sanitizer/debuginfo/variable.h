#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/base/memory_object.h"
#include "sanitizer/base/site.h"
#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/symbolizer.h"

namespace mpisan {

struct Dimension {
  Count length = 0;
  Count first_index = 0;
};

// What the debug information says of the memory at an address: `bytes` is an array of `element`.
struct Variable {
  std::string name;  // "outbox", or the path that leads to it: "grid.cells".
  Range bytes;       // Of a heap block, the part that the pointer or descriptor refers to.
  Storage storage = Storage::stack;
  // The whole object that holds `bytes`, where the declaration fixes it: the variable itself, or
  // its COMMON block. Empty for what is only reached through a pointer.
  std::optional<Range> object;
  const DeclaredType* element = nullptr;  // Never itself an array.
  // The declared shape, slowest dimension first. Empty for a scalar and behind a plain pointer.
  std::vector<Dimension> shape;
  Language language = Language::unknown;
  Site declared_in{};  // A site in the function whose frame holds it or points at it.
};

// Searches the calling thread's frames, from `caller` outwards, and the globals. `heap_block` is
// the block that holds `address`, if one does. Empty when in any doubt. Slow, and never cached
// by address: this is the verdict that reports rest on.
std::optional<Variable> find_variable(Address address, std::optional<Range> heap_block,
                                      const Frame& caller);

// The part of `variable` at `address`, in its language's notation: "particles(8)%mass".
std::string designator(const Variable& variable, Address address);

}  // namespace mpisan
