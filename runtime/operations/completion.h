#pragma once

#include <mpi.h>

#include <array>
#include <span>
#include <vector>

#include "runtime/operations/request.h"
#include "runtime/peers/fatal_errors.h"
#include "runtime/peers/waiting.h"

namespace mpisan {

// One call of the wait and test family, over its array of requests.
class Completion {
 public:
  Completion(Call& call, Count count, MPI_Request* handles);
  ~Completion();
  Completion(const Completion&) = delete;
  Completion& operator=(const Completion&) = delete;

  // The statuses to give the library: the program's, or ours if it ignores some that we need.
  MPI_Status* statuses(MPI_Status* given, Count length);

  // Whether the wait may be done by testing: all its requests make progress that way.
  bool can_poll() const { return can_poll_; }
  // Returns when the library's wait for all will not block.
  void await_all();
  // Repeats the test that stands for a wait for any.
  void await_any(FunctionRef<bool()> test);

  // The library has completed request `index`, and told of it in status `status_index`.
  void completed(Count index, Count status_index);
  // After a wait for all: sees whether the sends among them relied on buffering.
  void await_receives();

  // The call has returned `error`, which is this request's, or is in its status.
  void blame(int error, Count index, Count status_index);
  // After an error, which leaves in doubt what has completed.
  void failed();

 private:
  struct Waited {
    MPI_Request handle;
    Request* request;

    bool is_active() const { return request != nullptr && request->is_active; }
  };
  struct Watched {
    Origin origin;
    peers::Sent sent;
  };

  // Makes the request this call's to complete. True if it may be waited for by testing.
  bool take(Count index, Request& request);
  // With a status, it also tells the checks across ranks of the message.
  bool has_arrived(const Waited& waited, MPI_Status* status);

  Call& call_;
  MPI_Request* handles_;
  std::span<Waited> waited_;
  std::vector<Watched> watched_;
  MPI_Status* statuses_ = nullptr;
  // A loop of tests spends most of its time here, so the usual numbers take no setting up.
  static constexpr Count few = 16;
  std::array<Waited, few> few_;
  std::array<MPI_Status, few> few_statuses_;
  std::vector<Waited> many_;
  std::vector<MPI_Status> many_statuses_;
  bool needs_statuses_ = false;
  bool can_poll_ = false;
  peers::DeferredErrors errors_;
};

}  // namespace mpisan
