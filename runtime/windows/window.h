#pragma once

#include <mpi.h>

#include <optional>
#include <unordered_map>

#include "runtime/windows/attachments.h"
#include "runtime/windows/courier.h"
#include "runtime/windows/epochs.h"
#include "runtime/windows/flavor.h"
#include "runtime/windows/target.h"
#include "sanitizer/one_sided/describe.h"
#include "sanitizer/one_sided/exposed_memory.h"

namespace mpisan {

namespace peers {
class Context;
}

using Forward = FunctionRef<int()>;

// Ranks can order their accesses through these in ways that no call shows.
inline std::atomic<int> shared_windows{0};

// A window's life falls into phases, at the points where all its ranks meet: its fences, barriers
// of all its ranks, and its end. There each target is sent the phase's accesses, and judges them.
struct Window : std::enable_shared_from_this<Window> {
  Window(const Origin& made, Flavor flavor, int rank, int size, Address base)
      : made(made), flavor(flavor), rank(rank), size(size), memory(made, rank, base) {}

  // Fixed when it is made.
  const Origin made;
  const Flavor flavor;
  const int rank;
  const int size;
  MPI_Group group = MPI_GROUP_NULL;
  Range own_bytes;
  WindowExtent own_extent;
  std::vector<WindowExtent> extents;        // Only if they differ.
  std::optional<Courier> courier;           // Empty if the ranks cannot talk.
  std::shared_ptr<peers::Context> context;  // For the collective and deadlock checks.
  std::unique_ptr<Attachments> attachments;
  ExposedMemory memory;

  // Null if it is not known.
  const WindowExtent* extent_of(int target) const {
    if (!extents.empty()) return &extents[target];
    return courier || target == rank ? &own_extent : nullptr;
  }

  // Under memcheck: whether we are about to learn exactly what others have written, and whether
  // all of it has been taken for written instead.
  std::atomic<bool> expects_touches{false};
  std::atomic<bool> is_taken_for_written{false};

  // Over all that follows. It is never held while waiting for another rank's call.
  Lock lock;
  Epochs epochs;
  Moment phase_start = contacts.now();
  std::vector<Target*> involved;

  Target& target(int rank) {
    return last_target_ != nullptr && last_target_->rank == rank ? *last_target_
                                                                 : find_target(rank);
  }
  void involve(Target& target) {
    if (!target.is_involved) [[unlikely]]
      enlist(target);
  }
  // After the pending touches of `target` have changed.
  void note_pending(const Target& target) {
    if (target.rank == rank) memory.own.set_pending(target.updates.touches, target.fetches.touches);
  }

  // Collective if `is_exchanged`, and takes the lock itself. Gives the news of all ranks.
  News end_phase(const Moment& end, News news, bool is_exchanged, const Caller& caller);
  // Once the library's own call has returned.
  void begin_phase();

  // Checks what has arrived.
  void review(std::vector<Touch>& arrived, const Asserted& exposure,
              std::optional<MessageOrder> order, const Caller& caller);
  // Gives its definedness to the memory.
  void define_written(const std::vector<Touch>& arrived, News news);

 private:
  Target& find_target(int rank);
  void enlist(Target& target);
  News hand_over(const Moment& end, bool is_final);
  News news_of_messages(const Moment& end) const;
  std::optional<MessageOrder> share_messages(const Moment& end, News news);

  std::unordered_map<int, Target> targets_;
  Target* last_target_ = nullptr;
  std::vector<Touch> travelling_;
  News last_news_ = 0;
};

}  // namespace mpisan
