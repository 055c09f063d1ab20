#pragma once

#include <span>
#include <string>

#include "sanitizer/kinds/kinds.h"

namespace mpisan {

struct Explanation {
  Kind kind;
  std::string_view meaning;
  std::string_view rule;
  std::string_view section;  // Of the MPI standard, by title: the numbers change between versions.
};

// In the order of Kind.
std::span<const Explanation> explanations();
const Explanation& explanation_of(Kind kind);

// The path of the kind's example, which -DFIXED mends.
std::string example_file(Kind kind);

// What `mpisan explain KIND` prints, and what `mpisan explain` does.
std::string explain(Kind kind);
std::string list_of_kinds();

}  // namespace mpisan
