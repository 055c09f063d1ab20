#pragma once

#include "runtime/peers/collective.h"
#include "runtime/peers/waiting.h"

// Before each collective, its ranks pass tokens by recursive doubling. Each compares the tokens
// that it gets with its own call, and holds back its next one until it has. So no rank has its last
// token before any two that disagree have reported it.
namespace mpisan::peers {

// For a blocking collective that moves none of the program's data. `context` may be null.
void agree(const Call& call, Context* context, Synchrony synchrony);

// The same, for one that makes a window or file with the members of `comm`. Gives a context in
// which to agree on that object's own collectives, or null.
ContextPtr agree_on_offspring(const Call& call, const CommunicatorState* comm);

// In MPI_Finalize: returns when all ranks are.
void agree_on_end(const Call& call, Context& world);

// The steps of an agreement, for the collectives that move data.
struct Agreement;

// Never waits: from here it goes on whenever this rank polls. `check_buffers` runs while the first
// token is on its way, and says whether the blocks to send may be looked at.
Agreement& enter(Context& context, const Origin& origin, Collective&& collective,
                 FunctionRef<bool()> check_buffers);

// Before a blocking collective. Where the library might not wait, neither does this for long.
void await(const Call& call, Agreement& agreement);

// What the library's own collective cannot finish without.
Needs needs_of(const Agreement& agreement);

// The library has failed the collective, so a report may be on its way.
void await_verdict(Agreement& agreement);

// The last use. `has_received` says that the data is in place.
void leave(Agreement& agreement, bool has_received);

// Follows a missing token back to a rank that has not entered the collective.
struct Absence {
  bool is_this_rank = false;
  std::optional<int> rank{};  // Whose token this rank lacks in turn, from an earlier step.
  int step = 0;
};
Absence find_absentee(ContextId context, std::uint64_t position, int step);

void start_agreements();

}  // namespace mpisan::peers
