#pragma once

#include <cstdint>

namespace mpisan {

enum class Language : std::uint8_t { unknown, c, cpp, fortran };

}  // namespace mpisan
