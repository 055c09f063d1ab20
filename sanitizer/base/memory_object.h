#pragma once

#include <string>

#include "sanitizer/base/address.h"
#include "sanitizer/base/site.h"

namespace mpisan {

enum class Storage : std::uint8_t { heap, stack, global, mapped };

// A whole allocation or variable: never a member or an element of one.
struct MemoryObject {
  Range bytes;
  Storage storage = Storage::heap;
  Site allocated_at{};  // Heap blocks only.
  std::string name{};   // Where the shadow back end knows it without debug information.
};

}  // namespace mpisan
