#pragma once

#include <mpi.h>

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "runtime/operations/operation.h"
#include "runtime/operations/traffic.h"
#include "sanitizer/loans/loans.h"

namespace mpisan {

// An operation's transfers, for those requests that need them after the call.
struct KeptTransfers {
  std::vector<Transfer> transfers;
  std::vector<TypemapPtr> typemaps;  // The datatypes may be freed meanwhile.
  std::vector<Loans> partitions;     // Of a partitioned operation, each lent by itself.
  // Of a persistent send or receive that the checks across ranks follow.
  peers::ContextPtr context;
  Route route;
  std::optional<SendMode> send_mode;
};

// Of an operation that something other than its request may complete too.
struct RequestObserver {
  virtual ~RequestObserver() = default;
  virtual void completed(const Caller& caller) = 0;
};

// An operation that outlives its call.
struct Request {
  Origin origin;
  Loans loans;
  std::unique_ptr<KeptTransfers> kept;
  std::shared_ptr<RequestObserver> observer;
  Envelope envelope;
  Traffic traffic;
  // The library's own handle, if the program holds a stand-in for it.
  MPI_Request shared_handle = MPI_REQUEST_NULL;
  bool can_be_polled = false;  // By MPI_Request_get_status, without any effect.
  bool is_receive = false;
  bool is_active = false;
  bool is_persistent = false;
  bool is_collective = false;
  bool has_user_operator = false;
  // A thread is in a wait or test for it, so the library may already have reused its handle.
  std::atomic<bool> is_being_completed{false};
};

// The one request table.
namespace requests {

// A request that is not in the table yet.
Request* make();
void destroy(Request* request);

// Enters the request that the library has just returned in `*handle`. The libraries return one
// shared handle for all that completed at once; a second holder gets a stand-in instead.
void enter(MPI_Request* handle, Request* request);

// Null for a null request and for one that was made unseen. An invalid one is objected to.
Request* find(Call& call, MPI_Request handle);
// The same without objections, and without counting as a contact with other ranks.
Request* look_up(MPI_Request handle);

// The arguments of a call that starts or completes an array of requests.
inline bool check_array(Call& call, Count count, MPI_Request* handles) {
  call.check_thread();
  return call.count(count) &&
         call.writes(handles, count, count == 1 ? "request" : "array_of_requests");
}

// The library has given a request another handle.
void rename(MPI_Request old_handle, MPI_Request* handle);

// The handle is no longer valid.
void retire(MPI_Request handle, Request* request, const Origin& by);

// Before the library's MPI_Finalize.
void free_stand_ins();

void for_each(FunctionRef<void(Request&)> visit);

}  // namespace requests
}  // namespace mpisan
