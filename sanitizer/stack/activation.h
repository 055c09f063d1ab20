#pragma once

#include <array>
#include <optional>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/site.h"
#include "sanitizer/machine/machine.h"

namespace mpisan {

// A frame with all the registers that survive its call: optimised code keeps variables in them.
struct Activation {
  Frame frame;
  std::optional<Address> cfa;  // The caller's stack pointer, where this frame ends.
  std::array<std::optional<Address>, machine::preserved_count> preserved;

  std::optional<Address> register_value(std::uint64_t dwarf_number) const;
};

// Visits the calling thread's frames from `first` outwards, until `visit` returns false.
void for_each_activation(const Frame& first, FunctionRef<bool(const Activation&)> visit);

}  // namespace mpisan
