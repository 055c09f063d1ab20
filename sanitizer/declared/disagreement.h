#pragma once

#include <optional>

#include "sanitizer/debuginfo/variable.h"
#include "sanitizer/declared/compare.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// How a transfer's datatype contradicts the declaration of its buffer: the facts, without words.
struct Disagreement {
  enum class Cause : std::uint8_t {
    signedness,      // The element is right but for its sign.
    representation,  // The declared part is of another type.
    member_offset,   // The element misses its member, which is at `member` if that is known.
    extent,          // Copies of `stepping`, from `start` on, are `step` bytes apart.
    stride,          // So are the blocks within `stepping`.
    shape,           // `stepping` is a subarray of an array of another shape.
  };

  Cause cause = Cause::representation;
  const Primitive* primitive = nullptr;  // The first bad element, and where it is.
  Address address = 0;
  DeclaredArray declared;  // The innermost array that holds the transfer.

  std::optional<Address> member{};
  const Typemap* stepping = nullptr;
  Address start = 0;
  Offset step = 0;
};

// Empty if the datatype suits the variable or any of its aliases, or if their type is in doubt.
// It does not allocate.
std::optional<Disagreement> find_disagreement(const Transfer& transfer, const Variable& variable);

// For how many copies of `type` at `origin` that is sure to be empty, were `array` endless.
Count agreeing_copies(const Typemap& type, Address origin, const DeclaredArray& array);

}  // namespace mpisan
