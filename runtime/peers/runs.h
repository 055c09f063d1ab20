#pragma once

#include "runtime/peers/context.h"
#include "runtime/peers/dictionary.h"

// What a sender tells a receiver. A stream is the messages of one communicator and tag between two
// ranks, and a run is a stretch of it that one site sent with one count and datatype. Only the
// start of a run costs a note. Its length follows when it ends, or when the receiver asks.
namespace mpisan::peers {

struct StreamName {
  ContextId context = 0;
  int tag = 0;

  bool operator==(const StreamName&) const = default;
  // Tags in a row never meet in a table that can hold them all.
  std::uint64_t hash() const { return context + tag + static_cast<std::uint64_t>(tag >> 11) * 37; }
};

// A sender numbers the runs that it keeps open to one rank, and has at most this many.
using RunSlot = std::uint16_t;
inline constexpr std::size_t most_open_runs = 2048;

struct RunOpened {
  static constexpr Topic topic = Topic::run_opened;
  StreamName stream;
  std::uint64_t serial;
  Count count;
  Count former_length;  // Of the run that had this slot, which ends here.
  RunSlot slot;
  Word call;
  bool is_watched;    // The sender wants to hear once there is a receive for it.
  bool is_unordered;  // Threads have sent on this communicator, or its messages may overtake.
  // Another thread could yet overtake the first message, so even that awaits a RunCounted.
  bool is_tentative;
};

// Its tail is a list of lengths so far.
struct RunCounted {
  static constexpr Topic topic = Topic::run_counted;
  struct Length {
    std::size_t slot;
    Count messages;
  };
};

// Comes before the RunOpened of the message that it is about.
struct UndefinedInRun {
  static constexpr Topic topic = Topic::undefined_in_run;
};

// A send has failed or may be cancelled, so the lengths of this stream's runs mean nothing.
struct StreamLost {
  static constexpr Topic topic = Topic::stream_lost;
  StreamName stream;
};

// The receiver's replies.

struct CountWanted {
  static constexpr Topic topic = Topic::count_wanted;
};

struct Taken {
  static constexpr Topic topic = Topic::taken;
  std::uint64_t serial;
};

// Its tail is the sender's own description.
struct NeverReceived {
  static constexpr Topic topic = Topic::never_received;
  int tag;
  Count count;
  Count messages;
};

// One message among a sender's runs.
struct Sent {
  int dest = MPI_PROC_NULL;  // So if there is no such message.
  bool is_watched = false;
  StreamName stream;
  std::uint64_t serial = 0;
  Count index = 0;

  explicit operator bool() const { return dest != MPI_PROC_NULL; }
};

}  // namespace mpisan::peers
