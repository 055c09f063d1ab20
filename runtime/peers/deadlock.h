#pragma once

#include "runtime/peers/needs.h"

// Proves deadlock by an echo, after Chandy, Misra and Haas. A stalled rank queries the ranks that
// it needs. A rank answers only if it is blocked itself, has not met the need, and has had answers
// from all whom it needs in turn. Message counts rule out what is still on its way. So a full echo
// shows a set of ranks of which none can be the first to go on. Time decides only when to ask.
namespace mpisan::peers::deadlock {

// This rank is blocked until withdraw(). False if it cannot say so, as another thread may act.
bool declare(const Blockage& blockage, Seconds since);
void withdraw();

// Sends a probe when one is due, and reports what one has proven. True if an imposed wait is to
// end.
bool investigate(Seconds time);

void start();

}  // namespace mpisan::peers::deadlock
