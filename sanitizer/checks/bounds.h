#pragma once

#include <optional>

#include "sanitizer/base/memory_object.h"
#include "sanitizer/memory/place.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/transfer/transfer.h"

// Whether each byte of a transfer lies in a live object, and in the one that it belongs to.
namespace mpisan {

// The common case, in O(1): all of `span` lies in one place, which permits the access.
inline bool is_sound(Range span, Access access, const Place& place) {
  return place.bytes.contains(span) && (place.is_writable || access == Access::read) &&
         shadow().is_clean(span, place);
}

// That place, or one that may be a device's and so is past judging.
inline std::optional<Place> sound_place(Range span, Access access, const Caller& caller) {
  const std::optional<Place> place = place_of(span.begin, caller.stack_limit);
  if (!place) return place;
  if (place->may_be_device) {
    // A negative displacement can lead from the program's own object into such memory.
    const std::optional<Place> last = place_of(span.end - 1, caller.stack_limit);
    return last && !last->may_be_device && last->storage != Storage::mapped ? std::nullopt : place;
  }
  return is_sound(span, access, *place) ? place : std::nullopt;
}

struct BoundsFault {
  Fault fault;
  Range span;  // Of the part of the transfer that is at fault. Empty if it overflows 64 bits.
  // The object that this part should have stayed in. Without one, the buffer itself is invalid.
  std::optional<MemoryObject> object{};
  bool reaches_unmapped = false;
};

// The exact verdict. Slow.
std::optional<BoundsFault> find_bounds_fault(const Transfer& transfer, const Caller& caller);

}  // namespace mpisan
