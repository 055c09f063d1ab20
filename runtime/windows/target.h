#pragma once

#include <memory>
#include <vector>

#include "sanitizer/loans/loans.h"
#include "sanitizer/one_sided/touch_log.h"

namespace mpisan {

// The buffers that operations fetch into, which memcheck must be told of.
class Fetched {
 public:
  // The first `size` bytes of `region`. Nothing is kept but under memcheck.
  void add(const Region& region, Offset size);
  void take(Fetched& other);
  void define() const;
  bool empty() const { return buffers_.empty(); }

 private:
  struct Buffer {
    Region region;
    Offset size;
    TypemapPtr typemap;
  };
  std::vector<Buffer> buffers_;
};

// What operations hold of the origin's memory until they complete there.
struct Borrowed {
  Loans loans;
  Fetched fetched;

  // Before the call that completes them, so that no other thread can return from its own first.
  // `fetched` must be defined once more after that call.
  void give_back(const Caller& caller, Fetched& to_define);
};

// What this rank has under way at one rank of a window.
struct Target {
  int rank = 0;
  Epoch lock = Epoch::none;
  Origin locked_by;
  bool is_involved = false;  // It is in its window's list for this phase.

  Borrowed borrowed;
  Count borrowing_operations = 0;
  std::vector<std::shared_ptr<Borrowed>> requested;  // Each is its request's too.

  PendingTouches updates;
  PendingTouches fetches;  // They are complete at the target too, once they are at the origin.
  CompletedTouches completed;

  bool is_idle() const {
    return updates.touches.empty() && fetches.touches.empty() && borrowing_operations == 0 &&
           requested.empty();
  }

  void add_requested(std::shared_ptr<Borrowed> each);
  void give_back(const Caller& caller, Fetched& to_define);

  // Reports the races among all that is pending, and moves it to `updates`.
  void gather_pending(const Origin& window);
  // For passive epochs, whose accesses may go on to race with other ranks' until the phase ends.
  void complete_fetches(const Origin& window);
  void complete_all(const Origin& window);

  // Whether a record has been dropped since this was last asked.
  bool take_dropped();
};

}  // namespace mpisan
