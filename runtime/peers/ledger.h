#pragma once

#include <optional>

#include "runtime/peers/runs.h"

// The receiver's account of each stream: what was sent, against what has been received.
namespace mpisan::peers::ledger {

// Enters the next receive of its stream, and compares signatures as soon as it is certain which
// message that was. `buffer`, if given, gets the message's undefined bits that are known by now.
void enter(const Receive& receive, const Region* buffer);

// A receive has been posted, which a sender may be waiting to hear.
void offer(const Receive& receive);

// The questions below are exact once the sender has sent its counts, and err on the side of
// progress: a message may be there, or may have been taken.

// Whether `source` has sent more matching messages than have been received and `spoken_for`.
bool may_have_message(int source, ContextId context, int tag, Count spoken_for);
bool may_be_taken(int source, const Sent& sent);

struct Announced {
  DescriptionPtr call;
  Count count;
};
// The first message of the stream that is not entered yet and is longer than `bytes`.
std::optional<Announced> first_longer_than(int source, StreamName stream, Offset bytes);

// Tells the senders of all messages that are left.
void return_unreceived();

void start();

}  // namespace mpisan::peers::ledger
