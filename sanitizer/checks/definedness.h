#pragma once

#include <optional>

#include "sanitizer/typemap/walk.h"

namespace mpisan {

// The first typed element with an undefined byte. Plain bytes, and characters, which real codes
// use the same way, may hold anything.
std::optional<Element> first_undefined_element(const Region& region);

}  // namespace mpisan
