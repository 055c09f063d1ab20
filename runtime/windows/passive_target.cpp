// Locks and flushes.

#include <fmt/core.h>

#include "runtime/windows/synchronization.h"

namespace mpisan::passive_target {
namespace {

enum class Reach : std::uint8_t { origin, target };

// Whoever is granted an exclusive lock, or follows its holder, is ordered by nothing else. A
// library may put off taking the lock until a flush.
void hear_of(Epoch lock) {
  contacts.hear(lock == Epoch::exclusive_lock ? Contact::unpaired : Contact::none);
}

void complete_at(WindowCall& sync, Target& target, Reach reach, Fetched& fetched) {
  Window& window = sync.window;
  target.give_back(sync.call.caller(), fetched);
  if (reach == Reach::origin) {
    target.complete_fetches(window.made);
  } else {
    target.complete_all(window.made);
  }
  window.note_pending(target);
  hear_of(target.lock);
  if (shared_windows > 0) contacts.tell(Contact::unpaired);
}

// `complete` runs under the window's lock, before the library's call.
template <class Complete>
int completing(WindowCall& sync, const Complete& complete) {
  Fetched fetched;
  {
    const Guard guard(sync.window.lock);
    complete(fetched);
  }
  const int result = sync.forward();
  fetched.define();
  return result;
}

bool report_unlocked(WindowCall& sync, int rank) {
  return report_unopened(sync.call, sync.window.epochs,
                         fmt::format("an MPI_Win_lock of rank {}", rank));
}

int flush_one(WindowCall& sync, int rank, Reach reach) {
  Window& window = sync.window;
  if (!check_rank(sync.call, window, rank, "rank") || rank == MPI_PROC_NULL) return sync.forward();
  return completing(sync, [&](Fetched& fetched) {
    Target& target = window.target(rank);
    if (window.epochs.lock_all || target.lock != Epoch::none || report_unlocked(sync, rank))
      complete_at(sync, target, reach, fetched);
  });
}

int flush_each(WindowCall& sync, Reach reach) {
  Window& window = sync.window;
  return completing(sync, [&](Fetched& fetched) {
    if (!window.epochs.is_passive() &&
        !report_unopened(sync.call, window.epochs, "an MPI_Win_lock or MPI_Win_lock_all")) {
      return;
    }
    for (Target* target : window.involved) complete_at(sync, *target, reach, fetched);
  });
}

void check_lockable(Call& call, Window& window, int rank) {
  const Epochs& epochs = window.epochs;
  if (epochs.locks == 0) check_no_access_epoch(call, epochs);
  if (rank == window.rank) check_no_exposure_epoch(call, epochs);
  if (const Target& target = window.target(rank); target.lock != Epoch::none) {
    report_violation(call, fmt::format("locks rank {}, which this rank has locked already", rank),
                     {call_note("locked", target.locked_by), {"fix", "call MPI_Win_unlock first"}});
  }
}

// The rank's stores under a lock, and before it, are synchronised by then.
void set_own_lock(Window& window, Epoch lock) {
  window.memory.own.set_epoch(lock);
  window.memory.own.take_store();
}

}  // namespace

int lock(WindowCall& sync, int type, int rank, int assertions) {
  auto& [call, window, forward] = sync;
  check_assertions(call, assertions);
  if (type != MPI_LOCK_SHARED && type != MPI_LOCK_EXCLUSIVE) {
    call.object(other_objection(fmt::format("is given the lock type {}", type),
                                "pass MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE"));
  }
  if (!check_rank(call, window, rank, "rank")) return forward();
  if (rank != MPI_PROC_NULL) {
    const Guard guard(window.lock);
    check_lockable(call, window, rank);
  }
  const int result = forward();
  if (result != MPI_SUCCESS) return result;

  const Guard guard(window.lock);
  Target& target = window.target(rank);
  if (target.lock == Epoch::none) ++window.epochs.locks;
  target.lock = type == MPI_LOCK_EXCLUSIVE ? Epoch::exclusive_lock : Epoch::shared_lock;
  target.locked_by = window.epochs.last_lock = call.origin();
  if (rank == window.rank) set_own_lock(window, target.lock);
  hear_of(target.lock);
  return result;
}

int unlock(WindowCall& sync, int rank) {
  Window& window = sync.window;
  if (!check_rank(sync.call, window, rank, "rank")) return sync.forward();
  return completing(sync, [&](Fetched& fetched) {
    Target& target = window.target(rank);
    if (target.lock == Epoch::none) {
      if (rank != MPI_PROC_NULL) report_unlocked(sync, rank);
      return;
    }
    complete_at(sync, target, Reach::target, fetched);
    if (rank == window.rank) set_own_lock(window, Epoch::none);
    if (std::exchange(target.lock, Epoch::none) == Epoch::exclusive_lock)
      contacts.tell(Contact::unpaired);
    --window.epochs.locks;
    window.epochs.last_closed_by = sync.call.origin();
  });
}

int lock_all(WindowCall& sync, int assertions) {
  auto& [call, window, forward] = sync;
  check_assertions(call, assertions);
  {
    const Guard guard(window.lock);
    check_no_access_epoch(call, window.epochs);
  }
  const int result = forward();
  if (result != MPI_SUCCESS) return result;
  const Guard guard(window.lock);
  window.epochs.lock_all = {call.origin(), assertions};
  set_own_lock(window, Epoch::shared_lock);
  hear_of(Epoch::shared_lock);
  return result;
}

int unlock_all(WindowCall& sync) {
  Window& window = sync.window;
  return completing(sync, [&](Fetched& fetched) {
    Epochs& epochs = window.epochs;
    if (!epochs.lock_all && !report_unopened(sync.call, epochs, "an MPI_Win_lock_all")) return;
    for (Target* target : window.involved) complete_at(sync, *target, Reach::target, fetched);
    set_own_lock(window, Epoch::none);
    epochs.lock_all = {};
    epochs.last_closed_by = sync.call.origin();
  });
}

int flush(WindowCall& sync, int rank) { return flush_one(sync, rank, Reach::target); }
int flush_all(WindowCall& sync) { return flush_each(sync, Reach::target); }
int flush_local(WindowCall& sync, int rank) { return flush_one(sync, rank, Reach::origin); }
int flush_local_all(WindowCall& sync) { return flush_each(sync, Reach::origin); }

// The standard wants a passive epoch here, but the libraries do not, and programs rely on that.
int sync_memory(WindowCall& sync) {
  sync.window.memory.own.take_store();
  contacts.exchange();
  return sync.forward();
}

}  // namespace mpisan::passive_target
