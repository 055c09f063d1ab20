#pragma once

#include <cstdint>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// A hash of a region's data, leaving out its gaps.
std::uint64_t checksum(const Region& region);

}  // namespace mpisan
