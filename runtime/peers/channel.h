#pragma once

#include <string_view>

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
  Exclusive() {
    if (depth_++ == 0) lock_.lock();
  }
  ~Exclusive() {
    if (--depth_ == 0) lock_.unlock();
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

 private:
  static inline constinit Lock lock_;
  static inline constinit thread_local int depth_ = 0;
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
  farewell,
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

void send_bytes(int rank, Topic topic, std::string_view head, std::string_view tail);
void listen_for(Topic topic, void (*handler)(int from, WireReader wire));

template <class Message>
void send(int rank, const Message& message, std::string_view tail = {}) {
  send_bytes(rank, Message::topic, bytes_of(message), tail);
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
// False if the time ran out.
bool poll_until(Seconds patience, FunctionRef<bool()> is_done);

}  // namespace channel
}  // namespace mpisan::peers
