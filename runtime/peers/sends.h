#pragma once

#include "runtime/peers/runs.h"

// The sender's side of the checks on messages.
namespace mpisan::peers {

struct Outgoing {
  Context& context;
  int dest;
  int tag;
  const Origin& origin;
  const Region& data;    // Without a type if that is unknown.
  bool has_undefined;    // The shadow may know of undefined bytes, and the data may be read.
  bool may_be_buffered;  // A standard send: the library decides whether it waits.
};

// Just before the library gets the message, which `sent` is to name.
void announce(const Outgoing& message, Sent& sent);

// The message may never arrive.
void disown(const Sent& sent);

// The first few standard sends of each site are watched, until waits for them have run out too
// often.
bool has_patience();
// Whether there is a receive for a watched send.
bool is_taken(const Sent& sent);
void stop_watching(Site site, Seconds waited_in_vain);

// Tells a rank, or all, exactly how many messages have been sent to it.
void send_counts(int rank);
void send_all_counts();

void start_sends();

}  // namespace mpisan::peers
