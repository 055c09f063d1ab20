#pragma once

#include <mpi.h>

#include "runtime/operations/operation.h"
#include "runtime/operations/request.h"
#include "sanitizer/base/function_ref.h"

// The life of an operation, from its checks to its completion. Every form of every call that
// moves data goes through here.
namespace mpisan {

// `forward` makes the library's call, with the status that it is given if it takes one. `status`
// is null for a call that has none.
int run_blocking(Operation& operation, MPI_Status* const* status,
                 FunctionRef<int(MPI_Status*)> forward);

// Gives the pending operation in `*request`, or null if the library refused it.
int run_detached(Operation& operation, Request** request, FunctionRef<int()> forward);

int run_nonblocking(Operation& operation, MPI_Request* handle, FunctionRef<int()> forward);

// Only keeps the operation, for start(). It is partitioned if `partitions` is not 0.
int run_persistent(Operation& operation, MPI_Request* handle, FunctionRef<int()> forward,
                   Count partitions = 0);

// Before the library starts a persistent request.
void start(Call& call, Request& request);

// A partition of a send is handed over, or one of a receive has arrived.
void lend_partition(Call& call, Request& request, Count partition);
void return_partition(Call& call, Request& request, Count partition);

// Whether complete() needs the request's status.
inline bool needs_status(const Request& request) {
  return request.traffic.needs_status() || (request.is_receive && shadow().tracks_definedness());
}

// The one completion event. Without a status, all of a receive is taken to have arrived.
void complete(Call& call, Request& request, const MPI_Status* status);

// The operation goes on, or has failed, and its end will not be seen.
void abandon(Request& request);

}  // namespace mpisan
