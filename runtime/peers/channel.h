#pragma once

#include <atomic>
#include <cstring>
#include <string_view>
#include <vector>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/exchange/wire.h"

// Short notes between the ranks' runtimes, over a private communicator. Notes from one rank arrive
// in order, but in no promised order with the program's messages. Sending never blocks, and notes
// are read only when this rank polls. All ranks here are those of MPI_COMM_WORLD.
namespace mpisan::peers {

// Guards all the state of this package. A thread may hold it more than once.
class Exclusive {
 public:
  Exclusive() : is_held_(program_has_threads.load(std::memory_order_relaxed)) {
    if (is_held_ && depth_++ == 0) lock_.lock();
  }
  ~Exclusive() {
    if (is_held_ && --depth_ == 0) lock_.unlock();
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

 private:
  static inline constinit Lock lock_;
  static inline constinit thread_local int depth_ = 0;
  const bool is_held_;
};

// State for each rank that this one really deals with.
template <class State>
State& state_for(int rank) {
  static constinit GrowOnlyMap<State> states;
  return states.find_or_add(rank, [] { return State{}; });
}

using Seconds = double;
Seconds now();

// Each is the `topic` of one struct.
enum class Topic : std::uint8_t {
  description,
  run_opened,
  run_counted,
  count_wanted,
  stream_lost,
  undefined_in_run,
  taken,
  never_received,
  token,
  source_arrived,
  block,
  undefined_in_block,
  query,
  query_seen,
  answer,
  count,  // Of the topics.
};

namespace channel {

// Below every library's eager limit: a longer note would hold up all others until its sender
// next calls MPI.
inline constexpr std::size_t longest_tail = 3700;

// Collective. Ends the process with a message if some rank does not take part.
void open();
// Collective: returns when every note that any rank has sent so far has been read.
void drain();
void close();

inline constinit bool is_open = false;
// What to multiply a bounded wait by: more than 1 if some rank runs under Valgrind.
inline constinit int slowness = 1;

// Open MPI starts the collectives inside MPI_Comm_idup whenever it next makes progress. A test of
// ours, where the program makes none, would put them out of order with its next one on some ranks.
inline constinit std::atomic<int> open_duplications{0};
bool may_make_progress();

// A note's bytes, to be filled in and then sent by send_draft().
char* draft(std::size_t size);
void send_draft(int rank, Topic topic);
void listen_for(Topic topic, void (*handler)(int from, WireReader wire));

template <class Message>
void send(int rank, const Message& message, std::string_view tail = {}) {
  static_assert(std::is_trivially_copyable_v<Message>);
  if (!is_open) return;
  tail = tail.substr(0, longest_tail);
  char* bytes = draft(sizeof message + tail.size());
  std::memcpy(bytes, &message, sizeof message);
  if (!tail.empty()) std::memcpy(bytes + sizeof message, tail.data(), tail.size());
  send_draft(rank, Message::topic);
}

// Sends the items as the tails of as many copies of `head` as it takes.
template <class Message, class Item>
void send_all(int rank, const Message& head, const std::vector<Item>& items) {
  constexpr std::size_t length = longest_tail / sizeof(Item) * sizeof(Item);
  const std::string_view bytes(reinterpret_cast<const char*>(items.data()),
                               items.size() * sizeof(Item));
  for (std::size_t begin = 0; begin < bytes.size(); begin += length)
    send(rank, head, bytes.substr(begin, length));
}

template <class Message, void (*handler)(int from, const Message& message, std::string_view tail)>
void listen() {
  listen_for(Message::topic, [](int from, WireReader wire) {
    const auto message = wire.get<Message>();
    handler(from, message, wire.rest());
  });
}

// Reads one note, if there is one. It does nothing when called from a handler.
bool poll_one();
void poll();
// Polls if the library is seen to have delivered a note. That costs no call to the library.
void poll_if_delivered();
// False if the time ran out.
bool poll_until(Seconds patience, FunctionRef<bool()> is_done);

}  // namespace channel
}  // namespace mpisan::peers
