#pragma once

#include <mpi.h>

#include <optional>
#include <span>

#include "runtime/operations/operation.h"
#include "runtime/peers/agreement.h"
#include "runtime/peers/receives.h"
#include "runtime/peers/sends.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan {

// What the checks across ranks follow of one operation, from its start to its completion.
class Traffic {
 public:
  // Each comes just before the library starts the operation, and before its buffers are lent.
  // `check_buffers` runs at the best moment, and gives the transfers that it has checked.
  void begin_collective(Operation& operation, FunctionRef<std::span<Transfer>()> check_buffers);

  // The buffers have been checked.
  void begin_messages(Operation& operation) {
    const Origin origin = operation.call.origin();
    if (operation.matched != nullptr) {
      receive_ = operation.matched;
      return peers::describe_receive(*receive_, origin, operation.receive->data);
    }
    peers::Context* context = operation.context;
    if (context == nullptr) return;
    if (operation.send)
      begin_send(*context, origin, *operation.send, operation.mode, operation.transfers());
    if (operation.receive) begin_receive(*context, origin, *operation.receive);
  }

  void begin_send(peers::Context& context, const Origin& origin, const Route& route, SendMode mode,
                  std::span<const Transfer> transfers) {
    if (route.peer == MPI_PROC_NULL) return;
    const bool has_undefined = definedness_of(transfers) == peers::Definedness::doubtful;
    peers::announce({context, route.peer, route.tag, origin, route.data, has_undefined,
                     mode == SendMode::standard},
                    sent_);
    waits_for_receiver_ = mode != SendMode::buffered;
  }

  void begin_receive(peers::Context& context, const Origin& origin, const Route& route) {
    if (route.peer != MPI_PROC_NULL)
      receive_ = peers::post(context, route.peer, route.tag, origin, route.data);
  }

  // Makes the library's blocking call, or its equal in a form that can be tested.
  int block(Operation& operation, MPI_Status* status, FunctionRef<int(MPI_Status*)> forward) {
    if (agreement_ != nullptr) peers::await(operation.call, *agreement_);
    return receive_ == nullptr && !waits_for_receiver_
               ? forward(status)
               : block_on_messages(operation, status, forward);
  }

  bool needs_status() const { return receive_ != nullptr; }
  // `origin` began the operation.
  peers::Needs needs(const Origin& origin) const;
  const peers::Sent& sent() const { return sent_; }

  void cancel();
  // The library has completed it, though the program has not been told.
  void note_arrival(const MPI_Status& status);

  // Each of these is the end.
  void complete(const MPI_Status* status, std::span<const Transfer> transfers) {
    if (receive_ != nullptr && status != nullptr) {
      peers::finish(*std::exchange(receive_, nullptr), *status,
                    shadow().tracks_definedness() ? written_region(transfers) : nullptr);
    }
    if (agreement_ != nullptr) peers::leave(*std::exchange(agreement_, nullptr), true);
    abandon();
  }
  // `status` may be null. `is_fatal` says that the library's error is to end the job.
  void fail(int error, const MPI_Status* status, bool is_fatal);
  // It goes on, but its end will not be seen.
  void abandon() {
    if (receive_ != nullptr) peers::lose(*std::exchange(receive_, nullptr));
    if (agreement_ != nullptr) peers::leave(*std::exchange(agreement_, nullptr), false);
    sent_.dest = MPI_PROC_NULL;
    sent_.is_watched = waits_for_receiver_ = false;
  }

 private:
  static peers::Definedness definedness_of(std::span<const Transfer> transfers) {
    return shadow().tracks_definedness() ? tracked_definedness_of(transfers)
                                         : peers::Definedness::untracked;
  }
  static peers::Definedness tracked_definedness_of(std::span<const Transfer> transfers);
  static const Region* written_region(std::span<const Transfer> transfers);

  int block_on_messages(Operation& operation, MPI_Status* status,
                        FunctionRef<int(MPI_Status*)> forward);
  int block_on_copy(Operation& operation, MPI_Status* status,
                    FunctionRef<int(MPI_Status*)> forward);
  int block_in_library(MPI_Status* status, FunctionRef<int(MPI_Status*)> forward);
  int block_by_testing(Operation& operation, MPI_Status* status);
  peers::Needs needs_of_receive() const;

  peers::Sent sent_;
  peers::Receive* receive_ = nullptr;
  peers::Agreement* agreement_ = nullptr;
  bool waits_for_receiver_ = false;
};

}  // namespace mpisan
