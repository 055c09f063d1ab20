#pragma once

#include <optional>

#include "sanitizer/base/memory_object.h"

namespace mpisan {

// The stretch of memory that an address lies in, as far as that is known without debug
// information: a heap block, the live part of the stack, an image's segment, or a mapping.
struct Place {
  Range bytes;
  Storage storage = Storage::mapped;
  bool is_writable = true;
  bool may_be_device = false;
};

// A byte that the program may not touch, and why.
struct Fault {
  enum class Cause : std::uint8_t {
    outside_object,
    beyond_container_size,
    poisoned,  // By the program or its allocator.
    freed,
    out_of_scope,
    null,
    unmapped,
    read_only,
  };
  Address address = 0;
  Cause cause = Cause::outside_object;
  Site allocated_at{};  // Of freed memory, where known.
  Site freed_at{};
};

// O(1) but for the first sight of a mapping. Empty where the program has no live memory: then
// why_no_place() tells more. The live stack ends at `stack_limit`.
std::optional<Place> place_of(Address address, Address stack_limit);

Fault why_no_place(Address address);

}  // namespace mpisan
