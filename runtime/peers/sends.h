#pragma once

#include "runtime/call/call.h"
#include "runtime/peers/runs.h"

// The sender's side of the checks on messages.
namespace mpisan::peers {

struct Outgoing {
  Context& context;
  int dest;
  int tag;
  Origin origin;
  Region data;           // Without a type if that is unknown.
  bool has_definedness;  // The shadow knows it, and the data may be read.
  bool may_be_buffered;  // A standard send: the library decides whether it waits.
};

// Just before the library gets the message.
Sent announce(const Outgoing& message);

// The message may never arrive.
void disown(const Sent& sent);

// The library has completed a watched send. Waits a moment for its receive to be posted, to see
// whether the program relies on buffering.
void await_receive(const Call& call, const Origin& origin, const Sent& sent);

// Tells a rank, or all, exactly how many messages have been sent to it.
void send_counts(int rank);
void send_all_counts();

void start_sends();

}  // namespace mpisan::peers
