#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sanitizer/one_sided/contacts.h"

namespace mpisan {

// The exact order among a window's ranks, in a phase in which they did nothing but pass a few
// blocking messages. It follows what one rank has sent to all who may have heard of it.
class MessageOrder {
 public:
  // `ends` are all that the ranks have noted in the phase, perhaps more than once. Empty if one of
  // them has received a message that none has sent.
  static std::optional<MessageOrder> of(std::vector<MessageEnd> ends);

  // Follows all that `rank` has sent from `position` on, along with what was followed before.
  void follow(int rank, std::uint64_t position);

  // Whether any of that may have reached `rank` before `position`.
  bool has_reached(int rank, std::uint64_t position) const;

 private:
  struct Event {
    int rank = 0;
    std::uint64_t position = 0;

    auto operator<=>(const Event&) const = default;
  };

  std::map<Event, Event> receives_;  // By their sends, which have not been followed yet.
  std::map<int, std::uint64_t> first_reached_;
};

}  // namespace mpisan
