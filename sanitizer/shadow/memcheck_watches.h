#pragma once

#include <memory>
#include <vector>

#include "sanitizer/base/lock.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::memcheck {

// Memory that is made inaccessible only so that memcheck logs the accesses to it. Validity bits
// do not survive that, so only bytes that are wholly defined are taken, and they end so.
class Watches {
 public:
  // Null if nothing is watched.
  std::unique_ptr<TagRecord> add(Range bytes, Range object);
  void remove(TagRecord& record);

  // The end of the watched memory that holds `address`, or else `address`.
  Address skip(Address address);

 private:
  struct Watch;

  Lock lock_;
  Watch* first_ = nullptr;
};

}  // namespace mpisan::memcheck
