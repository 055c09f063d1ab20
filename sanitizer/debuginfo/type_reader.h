#pragma once

#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/die.h"

namespace mpisan {

// No variable is larger, so sums and products of sizes that stay below it cannot overflow.
inline constexpr Offset max_object_size = Offset{1} << 47;

// A declared type with what the search for variables needs. Its parts are Types too.
struct Type : DeclaredType {
  Die die;                       // Of an array or a descriptor; of a pointer, its target's.
  bool leads_elsewhere = false;  // Some part of it is a pointer or a descriptor.
  bool is_vector = false;        // A std::vector: three pointers into its storage.
  bool is_polymorphic = false;   // An object of it may be the start of a larger one.
  bool is_size_known = true;     // Otherwise `size` is the least that it can be.
};

inline const Type& as_type(const DeclaredType* part) { return static_cast<const Type&>(*part); }

// An absent or damaged entry gives an opaque type.
const Type& type_of(const Die& die);

// The entries of an array's dimensions, fastest first.
std::vector<Die> dimensions_of(const Die& array);

}  // namespace mpisan
