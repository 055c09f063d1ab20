#pragma once

#include <cstdint>

#include "sanitizer/base/address.h"

namespace mpisan {

struct Primitive;
struct Typemap;

// A sequence of basic types, as a polynomial hash of their names: the same in every process.
struct Signature {
  std::uint64_t hash = 0;
  std::uint64_t shift = 1;  // The polynomial's base, to the power of the sequence's length.

  static Signature of(const Primitive& primitive);
  Signature followed_by(Signature next) const;
  Signature repeated(Count count) const;  // In logarithmic time.

  bool operator==(const Signature&) const = default;
};

// These two look at an endless row of copies of `type`, which must hold data. Their time is
// logarithmic in all counts, for each level of nesting.

// The signature of the first `elements` basic elements.
Signature prefix_signature(const Typemap& type, Count elements);

// The type of basic element number `element`, from 0.
const Primitive& primitive_at(const Typemap& type, Count element);

}  // namespace mpisan
