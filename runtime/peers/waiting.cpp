#include "runtime/peers/waiting.h"

#include <unistd.h>

#include "runtime/peers/deadlock.h"

namespace mpisan::peers {
namespace {

// The messages of a stream that other receives have got, or will get first.
Count count_spoken_for(const Context& context, int source, int tag, const Receive* receive) {
  Count messages = 0;
  bool is_earlier = context.is_ordered;
  for (const Receive& other : context.posted) {
    is_earlier = is_earlier && &other != receive;
    const bool takes_one = other.has_arrived || (is_earlier && !other.may_be_cancelled);
    if (takes_one && other.source == source &&
        (other.tag == tag || (tag == MPI_ANY_TAG && other.has_arrived)))
      ++messages;
  }
  return messages;
}

}  // namespace

Need need_of(const Sent& sent, const Origin& origin) {
  return {.what = Waiter::For::receive, .rank = sent.dest, .sent = sent, .origin = origin};
}

Needs needs_of_message(const Context& context, int source, int tag, const Receive* receive) {
  if (receive != nullptr && (receive->has_arrived || receive->may_be_cancelled)) return {};
  Need need{.what = Waiter::For::message, .rank = source, .sent = {.stream = {context.id, tag}}};
  if (receive != nullptr) need.origin = receive->receipt.origin;
  Needs needs;
  const int sources = source == MPI_ANY_SOURCE ? context.peer_count() : 1;
  for (int peer = 0; peer < sources; ++peer) {
    if (source == MPI_ANY_SOURCE) need.rank = context.world_rank_of_peer(peer);
    needs.push_back(need);
    needs.back().spoken_for = count_spoken_for(context, need.rank, tag, receive);
  }
  return needs;
}

Stall::~Stall() {
  if (is_declared_) deadlock::withdraw();
}

Outcome Stall::tick() {
  // Most waits are over long before any rank could ask about them.
  constexpr Seconds before_declaring = 0.001;
  const Seconds time = now();
  if (begin_ == 0) begin_ = time;
  if (!is_declared_ && time - begin_ > before_declaring)
    is_declared_ = deadlock::declare(blockage_, begin_);
  // MPI_Finalize may wait for hours, and the libraries leave the processor to others meanwhile.
  if (blockage_.kind == Blockage::Kind::final && time - begin_ > 0.01) usleep(500);
  channel::poll();
  if (is_declared_ && deadlock::investigate(time)) return Outcome::released;
  const bool is_late = blockage_.kind == Blockage::Kind::imposed &&
                       time - begin_ > blockage_.patience * channel::slowness;
  return is_late ? Outcome::timed_out : Outcome::done;
}

void poll_now_and_then() {
  constexpr unsigned tests_per_poll = 16;
  static constinit thread_local unsigned tests = 0;
  if (++tests % tests_per_poll == 0) channel::poll();
}

}  // namespace mpisan::peers
