#pragma once

#include <span>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/one_sided/message_order.h"
#include "sanitizer/one_sided/touch.h"

namespace mpisan {

struct Race {
  const Touch& first;
  const Touch& second;
  Range bytes;  // Some that both touch.
  Clash clash;
};

enum class Viewpoint : std::uint8_t {
  origin,  // One rank's pending accesses, against each other.
  target,  // All accesses to one rank in a phase, against those of other ranks.
};

// Sweeps over the touches in the order of their bytes, which it sorts them into. It offers at
// least one race if there is any, but not every pair. O(n log n) in the pieces whose touches'
// spans meet, and no more memory than the touches take.
void find_races(std::span<Touch> touches, Viewpoint viewpoint,
                FunctionRef<void(const Race&)> found);

// The races at a target that find_races() passes over because messages may have ordered them,
// where `order` shows that none has.
void find_races_amid_messages(std::span<const Touch> touches, MessageOrder order,
                              FunctionRef<void(const Race&)> found);

}  // namespace mpisan
