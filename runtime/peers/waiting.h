#pragma once

#include <vector>

#include "runtime/call/call.h"
#include "runtime/peers/runs.h"
#include "sanitizer/exchange/standstill.h"

// The one wait loop. A rank that blocked inside the library could not answer its peers, so it
// tests instead, and between tests reads their notes and looks for a deadlock.
namespace mpisan::peers {

// Something that only one other rank can do for this one.
struct Need {
  Waiter::For what = Waiter::For::nothing;
  int rank = 0;
  // The message to be sent or received; for a collective, its context and its position as serial.
  Sent sent;
  // For a message: how many of its stream go to receives that were posted earlier.
  Count spoken_for = 0;
  // For a collective: the step of the agreement whose token is missing.
  int step = 0;
  Origin origin{};
};

// The wait can end only if one of these is met. Empty if it may end in some other way.
using Needs = std::vector<Need>;

Need need_of(const Sent& sent, const Origin& origin);
// `receive` is null for a probe; `source` is a rank of the world, or MPI_ANY_SOURCE.
Needs needs_of_message(const Context& context, int source, int tag, const Receive* receive);

struct Blockage {
  enum class Kind : std::uint8_t {
    real,     // The library would wait too.
    imposed,  // Only mpisan waits, so a cycle is a potential deadlock, and lets it go.
    final,    // In MPI_Finalize: the rank will meet nobody's need again.
  };

  const Call& call;
  // A wait for all of several things gives the needs of one of them, by `choice`.
  FunctionRef<Needs(unsigned choice)> needs;
  Kind kind = Kind::real;
  // Of an imposed wait: when to look for a cycle, and when to give up.
  Seconds first_probe = 0;
  Seconds patience = 0;
};

enum class Outcome : std::uint8_t { done, timed_out, released };

// The slow part of a wait.
class Stall {
 public:
  explicit Stall(const Blockage& blockage) : blockage_(blockage) {}
  ~Stall();
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;

  // Other than `done` if an imposed wait is to end now.
  Outcome tick();

 private:
  const Blockage& blockage_;
  Seconds begin_ = 0;
  bool is_declared_ = false;
};

template <class Test>
Outcome wait_until(const Blockage& blockage, const Test& is_done) {
  // A short message is on its way for less than the first of these.
  constexpr unsigned quiet_tests = 16;
  constexpr unsigned tests_per_tick = 4;
  Stall stall(blockage);
  for (unsigned tests = 1; !is_done(); ++tests) {
    if (blockage.kind != Blockage::Kind::imposed && (tests < quiet_tests || tests % tests_per_tick))
      continue;
    if (const Outcome outcome = stall.tick(); outcome != Outcome::done) return outcome;
  }
  return Outcome::done;
}

// For a program that waits by testing or probing in a loop of its own.
void poll_now_and_then();

}  // namespace mpisan::peers
