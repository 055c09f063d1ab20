#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/address.h"

namespace mpisan {

// A type as the program's source declares it, with typedefs and qualifiers seen through.
// Instances are immutable and live as long as the process.
struct DeclaredType {
  enum class Kind : std::uint8_t {
    opaque,  // Void, a union, bit-fields, or a type in doubt: it may hold anything.
    character,
    signed_integer,
    unsigned_integer,
    floating,
    complex,
    logical,
    pointer,     // Also a reference and a pointer to a virtual table.
    descriptor,  // A Fortran allocatable or pointer, whose data lies elsewhere.
    record,
    array,
  };

  struct Member {
    std::string name;  // Empty for a base class or an anonymous member.
    Offset offset = 0;
    const DeclaredType* type = nullptr;
  };

  Kind kind = Kind::opaque;
  std::string name;  // As its language spells it: "struct atom", "type(sample)", "real(8)".
  Offset size = 0;

  std::vector<Member> members;  // Of a record, by ascending offset.
  // A record such as std::string or std::vector, whose bytes mean nothing in another process.
  bool owns_outside_memory = false;

  // An array has one dimension. Its element is the array of the dimensions that vary faster, so
  // Fortran's a(3, 5) is an array of 5 arrays of 3.
  const DeclaredType* element = nullptr;
  Count length = 0;  // 0 for a flexible or unknown length.
  Count first_index = 0;
};

}  // namespace mpisan
