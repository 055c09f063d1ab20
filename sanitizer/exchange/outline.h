#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// The type signature of an endless row of copies of a datatype, short enough to send.
struct Outline {
  static constexpr std::size_t most_stretches = 64;

  // Neighbouring elements of one basic type.
  struct Stretch {
    std::string name;
    Representation representation = Representation::bytes;
    Offset size = 1;
    Count elements = 0;
  };

  std::vector<Stretch> stretches;
  // The stretches are a whole period of the row. Otherwise, what follows them is unknown.
  bool repeats = true;
};

Outline outline_of(const Typemap& type);

struct Difference {
  Count element = 0;  // Of the left side, from 0.
  Offset byte = 0;
  std::string left;
  std::string right;
  bool is_only_signedness = false;
};

// Compares the first `bytes` by representation, not by name: MPI_LONG is MPI_INT64_T, a complex is
// two reals, and plain bytes stand for anything. A difference in signedness is given only if there
// is no other.
std::optional<Difference> first_difference(const Outline& left, const Outline& right, Offset bytes);

// Without their outlines: true only if rows of the two differ in signedness at most.
bool plainly_agree(const Typemap& left, const Typemap& right);

}  // namespace mpisan
