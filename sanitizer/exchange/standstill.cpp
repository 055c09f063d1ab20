#include "sanitizer/exchange/standstill.h"

#include <fmt/core.h>

#include "sanitizer/exchange/wire.h"

namespace mpisan {
namespace {

using For = Waiter::For;

std::vector<Waiter> decode(const Waiters& waiters) {
  std::vector<Waiter> list;
  for (WireReader all(waiters.bytes()); !all.rest().empty();) {
    WireReader wire(all.get_text());
    Waiter waiter{wire.get<int>(),
                  wire.get<For>(),
                  wire.get<int>(),
                  wire.get<int>(),
                  wire.get<int>(),
                  Description::decode(wire.get_text()),
                  Description::decode(wire.get_text())};
    list.push_back(std::move(waiter));
  }
  return list;
}

std::string awaited_text(const Waiter& waiter) {
  const std::string tag = waiter.tag < 0 ? "any tag" : fmt::format("tag {}", waiter.tag);
  std::string peer = fmt::format("rank {}", waiter.peer);
  if (waiter.other_peers > 0)
    peer += fmt::format(" or {} other{}", waiter.other_peers, waiter.other_peers > 1 ? "s" : "");
  switch (waiter.what) {
    case For::message:
      return fmt::format("waits for a message with {} from {}", tag, peer);
    case For::receive:
      return fmt::format("waits for {} to receive its message with {}", peer, tag);
    case For::collective:
      return fmt::format("waits for {} to join the collective", peer);
    case For::post:
      return fmt::format("waits for {} to call MPI_Win_post", peer);
    case For::complete:
      return fmt::format("waits for {} to call MPI_Win_complete", peer);
    case For::nothing:
      break;
  }
  return "will communicate no more";
}

Finding standstill(Kind kind, Severity severity, const std::vector<Waiter>& list, int count) {
  Finding finding{kind, severity, {}, {}};
  std::vector<Wait> edges;
  for (const Waiter& waiter : list) {
    std::string text = fmt::format("{} {}", waiter.call.call_text(), awaited_text(waiter));
    if (!waiter.request.function.empty()) text += fmt::format(" ({})", waiter.request.call_text());
    finding.notes.push_back({fmt::format("rank {}", waiter.rank), text});
    if (waiter.what != For::nothing)
      edges.push_back({waiter.rank, waiter.peer, waiter.call.function});
  }
  finding.notes.front().drawing.waits = std::move(edges);
  if (count > std::ssize(list))
    finding.notes.push_back({"and", fmt::format("{} more ranks wait", count - std::ssize(list))});
  return finding;
}

}  // namespace

Waiters::Waiters(const Waiter& waiter) : count_(1) {
  WireWriter wire;
  wire.put(waiter.rank);
  wire.put(waiter.what);
  wire.put(waiter.peer);
  wire.put(waiter.other_peers);
  wire.put(waiter.tag);
  wire.put_text(waiter.call.encode());
  wire.put_text(waiter.request.encode());
  WireWriter whole;
  whole.put_text(wire.bytes);
  bytes_ = std::move(whole.bytes);
}

void Waiters::append(const Waiters& others) {
  count_ += others.count_;
  for (WireReader wire(others.bytes_); !wire.rest().empty();) {
    WireWriter one;
    one.put_text(wire.get_text());
    if (bytes_.size() + one.bytes.size() > most_bytes) return;
    bytes_ += one.bytes;
  }
}

Finding deadlock(const Waiters& waiters) {
  const std::vector<Waiter> list = decode(waiters);
  Finding finding = standstill(Kind::deadlock, Severity::fatal, list, waiters.count());
  finding.headline = fmt::format("{} can never return: it {}", list.front().call.function,
                                 awaited_text(list.front()));
  finding.notes.push_back(
      {"cause", "nothing that these ranks wait for has been posted, and none of them can go on"});
  const For what = list.front().what;
  finding.notes.push_back(
      {"fix",
       what == For::post || what == For::complete
           ? "let the groups of MPI_Win_post and MPI_Win_start name each other, and post first"
           : "check each peer, tag and communicator; post receives before waiting "
             "for sends, or use MPI_Sendrecv"});
  return finding;
}

Finding potential_deadlock(const Waiters& waiters) {
  const std::vector<Waiter> list = decode(waiters);
  const bool is_collective = list.front().what == For::collective;
  Finding finding = standstill(Kind::potential_deadlock, Severity::warning, list, waiters.count());
  finding.headline =
      fmt::format("{} returns only {}", list.front().call.function,
                  is_collective ? "if the library lets it go before the other ranks have called it"
                                : "because the library has buffered the message");
  finding.notes.push_back({"cause",
                           "the ranks would wait for each other as shown with a longer message, "
                           "another network or another library"});
  finding.notes.push_back(
      {"fix", is_collective ? "call the collective at the same point among the ranks' other "
                              "communication, or use its nonblocking form"
                            : "post the receive first with MPI_Irecv, or use MPI_Sendrecv"});
  return finding;
}

}  // namespace mpisan
