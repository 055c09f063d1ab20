#pragma once

#include <optional>
#include <vector>

#include "sanitizer/debuginfo/view.h"

namespace mpisan {

// All that a search found out about one address.
struct Evidence {
  std::vector<View> views;
  std::vector<const Scope*> scopes;  // Of each frame, from the call outwards.
  Storage storage = Storage::stack;
  std::optional<Range> object;
  Address witness = 0;
};

// Weighs the views: the best that can be trusted is the variable, and the rest are its aliases.
std::optional<Variable> choose_variable(const Evidence& evidence, Certainty certainty);

}  // namespace mpisan
