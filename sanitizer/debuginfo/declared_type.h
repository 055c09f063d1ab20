#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/address.h"

namespace mpisan {

// The members of library classes, such as std::array's storage, have names that users never write.
inline bool is_users_name(std::string_view name) {
  return !name.empty() && !name.starts_with("_M_") && !name.starts_with("__");
}

// A type as the program's source declares it, with typedefs and qualifiers seen through.
// Instances are immutable and live as long as the process.
struct DeclaredType {
  enum class Kind : std::uint8_t {
    opaque,     // Void, a union, bit-fields, or a type in doubt: it may hold anything.
    character,  // Also any integer of one byte, and a Fortran string of any length.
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

    bool is_named() const { return is_users_name(name); }
  };

  Kind kind = Kind::opaque;
  std::string name;  // As its language spells it: "struct atom", "type(sample)", "real(8)".
  Offset size = 0;
  bool has_either_sign = false;  // An enumeration or a wide character.

  std::vector<Member> members;  // Of a record, by ascending offset.
  // A record such as std::string or std::vector, whose bytes mean nothing in another process.
  // Also a Fortran allocatable.
  bool owns_outside_memory = false;
  bool holds_an_owner = false;  // It, or some part of it, owns outside memory.

  // An array has one dimension. Its element is the array of the dimensions that vary faster, so
  // Fortran's a(3, 5) is an array of 5 arrays of 3. A pointer to a number has that as its element.
  const DeclaredType* element = nullptr;
  Count length = 0;  // 0 for a flexible or unknown length.
  Count first_index = 0;

  // The member of a record that holds the byte at `offset`. Null in padding.
  const Member* member_at(Offset offset) const {
    const auto after = std::upper_bound(
        members.begin(), members.end(), offset,
        [](Offset wanted, const Member& member) { return wanted < member.offset; });
    if (after == members.begin()) return nullptr;
    const Member& member = *(after - 1);
    return offset - member.offset < member.type->size ? &member : nullptr;
  }

  // What is left when all dimensions are taken off an array.
  const DeclaredType& innermost() const {
    return kind == Kind::array ? element->innermost() : *this;
  }
};

}  // namespace mpisan
