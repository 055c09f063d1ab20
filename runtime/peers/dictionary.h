#pragma once

#include <string_view>

#include "runtime/peers/channel.h"
#include "sanitizer/exchange/description.h"
#include "sanitizer/exchange/undefined.h"

// Loops repeat their calls, so each rank keeps a few descriptions for each peer, and notes name
// them by number.
namespace mpisan::peers {

using Word = std::uint8_t;

struct Introduction {
  // A hash of the function, the operation and the signature, the same in every process.
  std::uint64_t gist = 0;
  Word word = 0;  // By which the peer knows the call, until the next one is introduced to it.
};

Introduction introduce(int rank, const Origin& origin, const Typemap* type,
                       std::string_view operation = {});

// Valid while the note that has the word is being read.
const DescriptionPtr& look_up(int rank, Word word);

void start_dictionary();

inline void read_undefined(std::string_view tail, std::vector<UndefinedPart>& parts) {
  for (WireReader wire(tail); !wire.rest().empty();) parts.push_back(wire.get<UndefinedPart>());
}

}  // namespace mpisan::peers
