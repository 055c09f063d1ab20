#pragma once

#include <mpi.h>

#include "runtime/peers/context.h"

// The receiver's side of the checks on messages. Receives take a stream's messages in the order
// of posting, whatever the order in which the program completes them.
namespace mpisan::peers {

// Just before the library gets the receive. `source` is as the program gave it.
Receive* post(Context& context, int source, int tag, const Origin& origin, const Region& data);

// For a message that a matched probe has taken: its receive has been called.
void describe_receive(Receive& receive, const Origin& origin, const Region& data);

// The library has completed it, though the program may not know yet.
void note_arrival(Receive& receive, const MPI_Status& status);

// Each of the following is the end of `receive` for its caller.

// `buffer`, if given, gets the undefined bits of what was sent.
void finish(Receive& receive, const MPI_Status& status, const Region* buffer);

// The library has said that the message did not fit.
void report_truncation(Receive& receive, const MPI_Status& status, bool is_fatal);

// It is not known whether it took a message, or will.
void lose(Receive& receive);

}  // namespace mpisan::peers
