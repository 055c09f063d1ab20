#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sanitizer/exchange/description.h"

// Which bits of a message were undefined at its sender, so that they can be at its receiver.
namespace mpisan {

// Bytes, in packing order, that have the same undefined bits.
struct UndefinedPart {
  Offset begin = 0;
  std::int32_t length = 0;
  std::uint32_t bits = 0;
};

// Past this many parts, the rest of a message counts as defined.
inline constexpr std::size_t most_undefined_parts = 16384;

// Empty unless the shadow tracks definedness. The region must be readable.
std::vector<UndefinedPart> undefined_parts(const Region& region);

struct UndefinedMessage {
  int sender = 0;
  DescriptionPtr sent_by;
  std::vector<UndefinedPart> parts;  // In ascending order.
};

// Makes these bits of a region undefined again, and remembers where they came from.
void restore_undefined(const UndefinedMessage& message, const Region& region,
                       const Origin& received_by);

// memcheck knows nothing of other processes. If it has complained since undefined bytes arrived,
// this says who sent them.
void name_senders_of_undefined();

}  // namespace mpisan
