#pragma once

#include <optional>

#include "sanitizer/base/memory_object.h"

// What the operating system has mapped into the process.
namespace mpisan {

// Neighbouring mappings that are alike count as one.
struct Mapping {
  Range bytes;
  // `global` in a program's or library's image, `stack` for the main thread's, `heap` in the
  // allocator's break area, else `mapped`.
  Storage storage = Storage::mapped;
  bool is_writable = false;
  // It has no access rights or belongs to a driver, so it may be a GPU's. Never read or report it.
  bool may_be_device = false;
};

// From a table that is read again only on a miss, so a hit may be out of date. Where a GPU's
// driver is loaded or the table cannot be read, unmapped addresses may be a device's too.
std::optional<Mapping> find_mapping(Address address);

// Only among the globals that this thread found lately: a few nanoseconds.
const Mapping* find_recent_global(Address address);

// Reads the table again, for a verdict that is to be reported.
void refresh_mappings();

// Whether no program can have memory there: null, and null plus a small offset.
inline bool is_near_null(Address address) { return address >= 0 && address < 4096; }

}  // namespace mpisan
