#include "sanitizer/one_sided/message_order.h"

#include <algorithm>

namespace mpisan {

// A stream's messages match in order. Some may have been under way when the phase began, or still
// be when it ends, so they are paired from the last: no receive then gets too early a send.
std::optional<MessageOrder> MessageOrder::of(std::vector<MessageEnd> ends) {
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::map<MessageEnd::Stream, std::vector<Event>> sends;
  for (const MessageEnd& end : ends) {
    if (end.is_send) sends[end.stream].push_back({end.rank, end.position});
  }
  MessageOrder order;
  std::reverse(ends.begin(), ends.end());
  for (const MessageEnd& end : ends) {
    if (end.is_send) continue;
    std::vector<Event>& unpaired = sends[end.stream];
    if (unpaired.empty()) return std::nullopt;
    order.receives_[unpaired.back()] = {end.rank, end.position};
    unpaired.pop_back();
  }
  return order;
}

void MessageOrder::follow(int rank, std::uint64_t position) {
  for (std::vector<Event> informed{{rank, position}}; !informed.empty();) {
    const Event from = informed.back();
    informed.pop_back();
    for (auto sent = receives_.lower_bound(from);
         sent != receives_.end() && sent->first.rank == from.rank; sent = receives_.erase(sent)) {
      const Event receive = sent->second;
      std::uint64_t& first = first_reached_.emplace(receive.rank, receive.position).first->second;
      first = std::min(first, receive.position);
      informed.push_back(receive);
    }
  }
}

bool MessageOrder::has_reached(int rank, std::uint64_t position) const {
  const auto first = first_reached_.find(rank);
  return first != first_reached_.end() && first->second < position;
}

}  // namespace mpisan
