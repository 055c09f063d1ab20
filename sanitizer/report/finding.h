#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/site.h"
#include "sanitizer/report/kinds.h"

namespace mpisan {

enum class Severity : std::uint8_t {
  warning,  // Legal but fragile, or almost surely unintended.
  error,    // Against the standard or the language.
  fatal,    // An error after which the program would surely corrupt memory, crash or hang.
};

// A labelled line of a report, such as "buffer" or "cause".
struct Note {
  std::string label;  // Empty for a picture, whose lines are shown as they are.
  std::string text;
  // If set, the report adds ", <event> at FILE:LINE", or " at FILE:LINE" without an event.
  std::string event{};
  Site site{};
};

// What a check found, in words but not yet formatted, and without the place where it happened.
struct Finding {
  Kind kind = Kind::buffer_overflow;
  Severity severity = Severity::error;
  std::string headline;
  std::vector<Note> notes{};
};

}  // namespace mpisan
