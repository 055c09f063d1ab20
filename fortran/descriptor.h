#pragma once

#include <array>
#include <span>
#include <utility>

#include "sanitizer/base/address.h"

namespace mpisan::fortran {

// An array as gfortran 8 and later describe it. Other compilers' descriptors are never read.
struct Descriptor {
  static constexpr int max_rank = 15;

  struct Axis {
    Count stride;  // In elements.
    Count lower_bound;
    Count upper_bound;

    Count length() const { return std::max<Count>(upper_bound - lower_bound + 1, 0); }
  };

  Address base;
  Offset origin;
  Offset element_size;
  std::int32_t version;
  std::int8_t rank;
  std::int8_t type;
  std::int16_t attribute;
  Offset element_span;
  std::array<Axis, max_rank> all_axes;  // Only `rank` of them are there.

  std::span<const Axis> axes() const {
    return std::span(all_axes).first(std::clamp<int>(rank, 0, max_rank));
  }

  // 0 also for an assumed size.
  Count elements() const {
    Count count = 1;
    for (const Axis& axis : axes()) count *= axis.length();
    return count;
  }

  // How many of the first axes make one contiguous run, and the elements in it.
  std::pair<std::size_t, Count> contiguous_part() const {
    std::size_t count = 0;
    Count run = 1;
    for (const Axis& axis : axes()) {
      if (axis.stride != run && axis.length() != 1) break;
      run *= axis.length();
      ++count;
    }
    return {count, run};
  }
};

}  // namespace mpisan::fortran
