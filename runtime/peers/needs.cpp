#include "runtime/peers/needs.h"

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

}  // namespace mpisan::peers
