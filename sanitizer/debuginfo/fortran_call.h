#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/base/site.h"

namespace mpisan {

// A call to MPI as the Fortran source has it, for what no interface has checked.
struct FortranCall {
  struct Argument {
    std::string text;                       // In lower case, without blanks.
    std::optional<std::int64_t> literal{};  // An integer constant without a kind.
    // It consists of such constants and of 4-byte integer variables, and so has 4 bytes itself.
    bool is_narrow_integer = false;
  };

  std::vector<Argument> arguments;
};

// Empty unless the statement at `site` can be read, and plainly calls `function`. Slow.
std::optional<FortranCall> fortran_call_at(Site site, std::string_view function);

// Then what looks like one argument there could be several.
bool may_use_macros(Site site);

// Whether gfortran has recorded this flag, or the start of one, for the code at `site`.
bool was_compiled_with(Site site, std::string_view flag);

}  // namespace mpisan
