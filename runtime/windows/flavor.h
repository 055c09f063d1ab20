#pragma once

#include <cstdint>

namespace mpisan {

// Which call has made a window.
enum class Flavor : std::uint8_t { created, allocated, shared, dynamic };

}  // namespace mpisan
