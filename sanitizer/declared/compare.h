#pragma once

#include <optional>

#include "sanitizer/declared/declared_array.h"
#include "sanitizer/typemap/typemap.h"

// Compares a datatype's basic elements with the declared parts that they land on.
namespace mpisan {

enum class Fit : std::uint8_t { agrees, differs_in_sign, differs };

// How a basic element at `address` suits the declaration: by representation, never by name.
Fit fit_of(const Primitive& primitive, Address address, const DeclaredArray& declared);

// Real codes use any type of one byte as they use MPI_BYTE.
inline bool stands_for_bytes(const Primitive& primitive) {
  return primitive.representation == Representation::bytes ||
         (primitive.size == 1 && primitive.representation != Representation::logical);
}

// The comparison is recursive: datatypes that nest deeper are not given to it.
inline constexpr int max_compared_depth = 64;

struct Misfit {
  Fit fit = Fit::differs;
  const Primitive* primitive = nullptr;
  Address address = 0;
};

// The first element that differs, or else the first that differs in sign. Elements outside the
// declared bytes are not judged. Repeats are followed only until they come round to the same place
// in the declared type, so the work follows the size of the two descriptions. Past a budget of
// work the answer is "none".
std::optional<Misfit> first_misfit(const Region& region, const DeclaredArray& declared);

}  // namespace mpisan
