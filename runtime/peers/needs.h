#pragma once

#include <vector>

#include "runtime/call/call.h"
#include "runtime/peers/runs.h"
#include "sanitizer/exchange/standstill.h"

// What a blocked rank waits for.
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

}  // namespace mpisan::peers
