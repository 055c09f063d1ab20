#pragma once

#include <cstdint>
#include <string_view>

#include "sanitizer/base/address.h"

namespace mpisan {

// A sequence of basic types, as a polynomial hash of their names: the same in every process.
struct Signature {
  std::uint64_t hash = 0;
  std::uint64_t shift = 1;  // The polynomial's base, to the power of the sequence's length.

  static Signature of(std::string_view name);
  Signature followed_by(Signature next) const;
  Signature repeated(Count count) const;  // In logarithmic time.

  bool operator==(const Signature&) const = default;
};

}  // namespace mpisan
