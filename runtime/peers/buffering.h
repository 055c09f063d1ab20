#pragma once

#include "runtime/call/call.h"
#include "runtime/peers/runs.h"

namespace mpisan::peers {

// The library has completed a watched send. Waits a moment for its receive to be posted, to see
// whether the program relies on buffering.
void await_receive(const Call& call, const Origin& origin, const Sent& sent);

}  // namespace mpisan::peers
