#pragma once

#include "sanitizer/base/address.h"
#include "sanitizer/base/memory_object.h"
#include "sanitizer/base/site.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// Who wants the memory, for reports. The strings are static.
struct Origin {
  const char* function = "";  // "MPI_Send"
  Site site;
};

// The call that is being checked, and the user's frame that made it.
struct Caller {
  const char* function = "";
  Frame frame;
  // Where the live stack ends: below `frame` if a language binding stands in between.
  Address stack_limit = frame.stack_pointer;

  Origin origin() const { return {function, frame.site}; }
};

// The bytes that a region's data spans. Empty if that, or its size, overflows 64 bits.
inline std::optional<Range> span_of(const Region& region) {
  const std::optional<Range> span = region.type->span_of(region.count);
  Offset size = 0;
  Address begin = 0;
  Address end = 0;
  if (!span || __builtin_mul_overflow(region.count, region.type->size, &size) ||
      __builtin_add_overflow(span->begin, region.origin, &begin) ||
      __builtin_add_overflow(span->end, region.origin, &end) ||
      __builtin_sub_overflow(end, begin, &size)) {
    return std::nullopt;
  }
  return Range{begin, end};
}

// Where the bounds check found a transfer's bytes.
struct Placement {
  enum class Kind : std::uint8_t {
    unsound,    // Out of bounds, or perhaps a device's: never to be touched.
    foreign,    // In valid memory of which mpisan knows nothing, such as a mapped file.
    single,     // In one object.
    scattered,  // In several, by explicit displacements.
  };

  Kind kind = Kind::unsound;
  Storage storage = Storage::mapped;  // Of a single object.
  Range span{};
  Range place{};  // For a single object on the heap, its block.

  // Whether mpisan may read and tag the bytes.
  bool is_known() const { return kind == Kind::single || kind == Kind::scattered; }
};

// What a call does to one buffer: the plain value that the memory checks work on.
struct Transfer {
  // What the bytes are to the library.
  enum class Role : std::uint8_t {
    data,      // Copied to or from another process.
    file,      // Copied to or from a file.
    local,     // Copied within the process, as by MPI_Pack.
    operand,   // Computed on, in a reduction.
    argument,  // An array of counts, requests or the like, or a result such as a status.
  };

  Region region;       // Its count and its datatype's size are positive.
  Address buffer = 0;  // The pointer that was passed; region.origin adds a block's displacement.
  const char* argument = "";  // The parameter's name in the standard: "sendbuf".
  Access access = Access::read;
  Role role = Role::data;
  bool is_updated = false;      // Written after being read, as with MPI_IN_PLACE.
  bool may_be_partial = false;  // A receive or a file read: fewer bytes may arrive.
  // Other blocks are placed by this datatype's extent, even if region.count is 1.
  bool steps_by_extent = false;
  // Placed by a displacement in bytes, which may lead into another object.
  bool has_explicit_displacement = false;

  // A block of a v collective, which must lie in the same object as the buffer.
  bool is_displaced() const { return region.origin != buffer && !has_explicit_displacement; }

  // What the checks found.
  Placement placement{};
  bool is_contested = false;  // It overlaps a loan, or another transfer of its call.
  bool is_defined = false;    // It is sent, and the shadow has found all its bytes defined.
};

}  // namespace mpisan
