#pragma once

#include "sanitizer/base/address.h"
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

  Origin origin() const { return {function, frame.site}; }
};

// What a call does to one buffer: the plain value that the memory checks work on.
struct Transfer {
  // What the bytes are to the library.
  enum class Role : std::uint8_t {
    data,      // Copied.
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
};

}  // namespace mpisan
