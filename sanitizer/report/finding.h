#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/site.h"
#include "sanitizer/kinds/kinds.h"

namespace mpisan {

enum class Severity : std::uint8_t {
  warning,  // Legal but fragile, or almost surely unintended.
  error,    // Against the standard or the language.
  fatal,    // An error after which the program would surely corrupt memory, crash or hang.
};

// What lies where in a stretch of a buffer, according to the declaration and to the datatype.
struct ByteMap {
  struct Span {
    Range bytes;  // Offsets in the buffer.
    std::string name;
  };
  struct Row {
    std::string label;
    std::vector<Span> spans;
  };
  std::vector<Row> rows;
  Range bad;
};

// An edge of a deadlock's wait-for graph.
struct Wait {
  int rank = 0;
  int for_rank = 0;
  std::string call;
};

// What a note says in words, as data that the HTML report draws.
struct Drawing {
  ByteMap byte_map{};
  std::vector<Wait> waits{};
};

// A labelled line of a report, such as "buffer" or "cause".
struct Note {
  std::string label;  // Empty for a picture, whose lines are shown as they are.
  std::string text;
  // If set, the report adds ", <event> at FILE:LINE", or " at FILE:LINE" without an event.
  std::string event{};
  Site site{};
  Drawing drawing{};
};

// What a check found, in words but not yet formatted, and without the place where it happened.
struct Finding {
  Kind kind = Kind::buffer_overflow;
  Severity severity = Severity::error;
  std::string headline;
  std::vector<Note> notes{};
};

}  // namespace mpisan
