#pragma once

#include <optional>
#include <vector>

#include "sanitizer/base/site.h"

// Stepping through the calling thread's frames. Each return address is looked up once; after
// that a step takes a few nanoseconds and neither locks nor allocates.
namespace mpisan {

// The frame that called `frame`'s function, or nothing at the end of the stack or in doubt.
std::optional<Frame> caller_of(const Frame& frame);

// Where `frame`'s function keeps its return address, given its caller's stack pointer, or 0.
Address return_address_slot(const Frame& frame, Address cfa);

struct UserFrame {
  Frame frame;
  // The call came through a language binding, so pointer arguments may be its temporaries.
  bool through_binding = false;
};

// The first frame, from `frame` outwards, that is outside MPI and its language bindings.
UserFrame user_frame(const Frame& frame);

// The return addresses from `frame` outwards. Slow: for reports.
std::vector<Site> backtrace(const Frame& frame);

}  // namespace mpisan
