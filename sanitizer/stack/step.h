#pragma once

#include <array>
#include <optional>

#include "sanitizer/base/site.h"
#include "sanitizer/machine/machine.h"

namespace mpisan {

// How to get from a frame to its caller's: one row of the call frame information (CFI).
struct Step {
  // An address: one of the frame's registers, or the canonical frame address (CFA), plus an offset.
  struct Place {
    enum class Base : std::uint8_t { unknown, unchanged, stack_pointer, frame_pointer, cfa };
    Base base = Base::unknown;
    std::int32_t offset = 0;

    std::optional<Address> in(const Frame& frame, Address cfa) const {
      if (base == Base::cfa) return cfa + offset;
      if (base == Base::stack_pointer) return frame.stack_pointer + offset;
      if (base == Base::frame_pointer) return frame.frame_pointer + offset;
      return std::nullopt;
    }
  };

  Place cfa;
  bool cfa_is_stored = false;  // `cfa` is where to read it: the function realigned its stack.
  bool is_signal_frame = false;
  // Where the function saved its caller's registers.
  Place return_address;
  std::array<Place, machine::preserved_count> preserved;
};

// Read from the module's .eh_frame at first sight, which needs no debug information.
const Step& step_at(Site site);

}  // namespace mpisan
