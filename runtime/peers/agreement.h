#pragma once

#include "runtime/peers/tokens.h"

// How long a rank waits for the others to agree on a collective.
namespace mpisan::peers {

// For a blocking collective that moves none of the program's data. `context` may be null.
void agree(const Call& call, Context* context, Synchrony synchrony);

// The same, for one that makes a window or file with the members of `comm`. Gives a context in
// which to agree on that object's own collectives, or null.
ContextPtr agree_on_offspring(const Call& call, const CommunicatorState* comm);

// In MPI_Finalize: returns when all ranks are.
void agree_on_end(const Call& call, Context& world);

// Before a blocking collective. Where the library might not wait, neither does this for long.
void await(const Call& call, Agreement& agreement);

// The library has failed the collective, so a report may be on its way.
void await_verdict(Agreement& agreement);

}  // namespace mpisan::peers
