#pragma once

#include <array>
#include <memory>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/debuginfo/variable.h"
#include "sanitizer/declared/leeway.h"

// What one thread remembers of its searches for variables. It only ever decides whether to look
// again: no report rests on it.
namespace mpisan {

// Where a buffer is, in terms that hold from one call to the next.
struct Position {
  enum class Area : std::uint8_t {
    none,
    heap,   // `offset` counts from the start of the block, whichever block that is.
    stack,  // From the caller's stack pointer.
    other,  // From address 0.
  };
  Area area = Area::none;
  Offset offset = 0;
};

// The outcome of one search, which stands for all buffers at the same positions.
struct Sighting {
  Position::Area area = Position::Area::none;
  bool has_object = false;
  // The variable moves from call to call, as on ASan's fake stack: the buffer is taken to start at
  // the same byte of it.
  bool is_floating = false;
  Range offsets;
  Offset witness_offset = 0;  // If not 0, the word at this offset from the stack pointer...
  Address witness = 0;        // ...must still be this one.
  Range object;               // As offsets.
  Address base = 0;           // What the offsets counted from during the search.
  std::uint64_t serial = 0;
  std::unique_ptr<Variable> variable;  // As it was then. Null if it has no type to check.
};

// An argument at a site, or the same reached through certain callers.
struct Context {
  std::uint64_t key = 0;
  // If not 0, the buffer depends on the next caller, whose return address is at this offset from
  // the stack pointer.
  Offset next_caller = 0;
  std::array<Sighting, 4> sightings;
  std::uint32_t children = 0;
  std::uint32_t searches = 0;
};

// The transfers of one datatype on one sighting that need no further comparison.
struct Clearance {
  std::uint64_t serial = 0;
  std::uint64_t typemap = 0;
  Leeway leeway;
  bool is_suspect = false;
};

struct SiteMemo {
  static constexpr int clearance_bits = 10;

  GrowOnlyMap<Context> contexts;
  std::array<Clearance, std::size_t{1} << clearance_bits> clearances;
  std::uint64_t last_serial = 0;
};

}  // namespace mpisan
