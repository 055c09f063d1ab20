#pragma once

#include <optional>

#include "sanitizer/debuginfo/declared_type.h"

namespace mpisan {

// The smallest declared part that holds a byte.
struct Leaf {
  const DeclaredType* type = nullptr;  // Null in padding. Nothing inside an owner counts as a part.
  Range bytes;
  Range array;                                   // The array that it is an element of, or `bytes`.
  const DeclaredType::Member* member = nullptr;  // The innermost named one.
};

// Memory that is declared as an array of `element`, whose size is positive. A scalar has one.
struct DeclaredArray {
  const DeclaredType* element = nullptr;
  Range bytes;

  // The start of the element that holds `address`, which lies in `bytes`.
  Address element_start(Address address) const {
    return address - (address - bytes.begin) % element->size;
  }

  Leaf leaf_at(Address address) const;

  // The outermost array inside one element that holds all of `span`.
  std::optional<DeclaredArray> array_within(Range span) const;

  // The innermost array that holds all of `span`: at least this one.
  DeclaredArray narrowed_to(Range span) const;
};

}  // namespace mpisan
