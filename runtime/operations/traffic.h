#pragma once

#include <mpi.h>

#include <optional>
#include <span>

#include "runtime/operations/route.h"
#include "runtime/peers/waiting.h"

namespace mpisan {

class Operation;
namespace peers {
struct Agreement;
}

// What the checks across ranks follow of one operation, from its start to its completion.
class Traffic {
 public:
  // Each comes just before the library starts the operation, and before its buffers are lent.
  // begin() runs `check_buffers` at the best moment. That gives the transfers that it has checked.
  void begin(Operation& operation, FunctionRef<std::span<Transfer>()> check_buffers);
  void begin_send(peers::Context& context, const Origin& origin, const Route& route, SendMode mode,
                  std::span<const Transfer> transfers);
  void begin_receive(peers::Context& context, const Origin& origin, const Route& route);

  // Makes the library's blocking call, or its equal in a form that can be tested.
  int block(Operation& operation, MPI_Status* status, FunctionRef<int(MPI_Status*)> forward);

  bool needs_status() const { return receive_ != nullptr; }
  peers::Needs needs() const;
  const peers::Sent& sent() const { return sent_; }

  void cancel();
  // The library has completed it, though the program has not been told.
  void note_arrival(const MPI_Status& status);

  // Each of these is the end.
  void complete(const MPI_Status* status, std::span<const Transfer> transfers);
  // `status` may be null. `is_fatal` says that the library's error is to end the job.
  void fail(int error, const MPI_Status* status, bool is_fatal);
  // It goes on, but its end will not be seen.
  void abandon();

 private:
  int block_on_messages(Operation& operation, MPI_Status* status);
  peers::Needs needs_of_receive() const;

  peers::Sent sent_;
  bool waits_for_receiver_ = false;
  Origin origin_;
  peers::Receive* receive_ = nullptr;
  peers::Agreement* agreement_ = nullptr;
};

}  // namespace mpisan
