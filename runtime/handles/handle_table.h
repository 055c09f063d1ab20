#pragma once

#include <atomic>
#include <cstdint>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// Handles are pointers in Open MPI and integers in MPICH.
inline std::uint64_t key_of(const void* handle) { return address_of(handle); }
inline std::uint64_t key_of(int handle) { return static_cast<std::uint32_t>(handle); }

// Advances with each exchange of data, to tell a loop that leaks from a set-up that makes much.
inline std::atomic<std::uint32_t> program_step{0};

// The life of one handle value. The library reuses a freed value, and this is reused with it.
struct HandleLife {
  std::atomic<Count> references{0};  // A library may hand the same handle out again.
  Origin made;                       // Without a site if predefined, or made unseen.
  Origin freed;
  std::uint32_t made_at_step = 0;
  std::uint32_t generation = 0;  // Counts the objects that have had this value.

  bool is_live() const { return references.load(std::memory_order_acquire) > 0; }
};

// What is known of each handle of one class. Finding one takes no lock. Memory follows the
// number of distinct handle values, which the libraries keep near the number that are live.
template <class Handle, class State>
class HandleTable {
 public:
  struct Entry : HandleLife {
    State state{};
  };

  // Live or freed. Null for a value never seen.
  Entry* find(Handle handle) const { return entries_.find(key_of(handle)); }

  Entry* find_live(Handle handle) const {
    Entry* entry = find(handle);
    return entry != nullptr && entry->is_live() ? entry : nullptr;
  }

  // A new object has this handle now.
  Entry& add(Handle handle, const Origin& made, State state = {}) {
    Entry& entry = entries_.find_or_add(key_of(handle), [] { return Entry{}; });
    const Guard guard(lock_);
    entry.state = std::move(state);
    entry.made = made;
    entry.made_at_step = program_step.load(std::memory_order_relaxed);
    ++entry.generation;
    entry.references.store(1, std::memory_order_release);
    return entry;
  }

  // One more reference to a live handle, or else a new object with the state that `make` gives.
  // Threads that meet an unknown handle together all get the first one's entry.
  template <class Make>
  Entry& share(Handle handle, const Origin& made, const Make& make) {
    Entry& entry = entries_.find_or_add(key_of(handle), [] { return Entry{}; });
    if (retain(entry)) return entry;
    State state = make();  // Not under the lock, since it may enter other handles.
    const Guard guard(lock_);
    if (!entry.is_live()) {
      entry.state = std::move(state);
      entry.made = made;
      entry.made_at_step = program_step.load(std::memory_order_relaxed);
    }
    entry.references.fetch_add(1, std::memory_order_release);
    return entry;
  }

  // Drops a reference once the library has: delete callbacks still use the handle. By then another
  // thread may own the value, so `generation` is the entry's from before the library's call.
  void release(Entry& entry, const Origin& freed, std::uint32_t generation) {
    State last_state{};
    const Guard guard(lock_);
    if (entry.generation != generation || !entry.is_live()) return;
    if (entry.references.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
    // Of a handle that was made unseen, there may be more references than we know.
    entry.freed = entry.made.site ? freed : Origin{};
    std::swap(last_state, entry.state);
  }
  void release(Entry& entry, const Origin& freed) { release(entry, freed, entry.generation); }

  template <class Visitor>
  void for_each_live(const Visitor& visit) const {
    entries_.for_each([&](std::uint64_t /*key*/, Entry& entry) {
      if (entry.is_live()) visit(entry);
    });
  }

 private:
  bool retain(Entry& entry) {
    const Guard guard(lock_);
    if (entry.is_live()) entry.references.fetch_add(1, std::memory_order_release);
    return entry.is_live();
  }

  GrowOnlyMap<Entry> entries_;
  Lock lock_;
};

}  // namespace mpisan
