#pragma once

#include <string_view>

#include "runtime/peers/channel.h"
#include "sanitizer/exchange/description.h"
#include "sanitizer/exchange/undefined.h"

// Loops repeat their calls, so each rank keeps a few descriptions for each peer, and notes name
// them by number.
namespace mpisan::peers {

using Word = std::uint8_t;

// The number by which `rank` knows this call, until the next one is introduced to it.
Word introduce(int rank, const Origin& origin, const Typemap* type,
               std::string_view operation = {});

// Valid while the note that has the word is being read.
const DescriptionPtr& look_up(int rank, Word word);

void start_dictionary();

// Sends the parts as the tails of as many copies of `head` as it takes.
template <class Message>
void send_undefined(int rank, const Message& head, const std::vector<UndefinedPart>& parts) {
  constexpr std::size_t length =
      channel::longest_tail / sizeof(UndefinedPart) * sizeof(UndefinedPart);
  const std::string_view bytes(reinterpret_cast<const char*>(parts.data()),
                               parts.size() * sizeof(UndefinedPart));
  for (std::size_t begin = 0; begin < bytes.size(); begin += length)
    channel::send(rank, head, bytes.substr(begin, length));
}

inline void read_undefined(std::string_view tail, std::vector<UndefinedPart>& parts) {
  for (WireReader wire(tail); !wire.rest().empty();) parts.push_back(wire.get<UndefinedPart>());
}

}  // namespace mpisan::peers
