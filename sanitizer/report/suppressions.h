#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/report/record.h"

namespace mpisan {

// Lines of KIND:PATTERN, as in the LLVM sanitizers: a pattern may match anywhere in a name, '*'
// stands for any text, and '^' and '$' tie it to the start and the end. Letter case is ignored.
class Suppressions {
 public:
  Suppressions() = default;

  // These throw std::invalid_argument, which names the first bad line by its number.
  static Suppressions parse(std::string_view text);
  static Suppressions read(const std::string& path);

  // By the function, file or library of any frame, or by the place in the SUMMARY line.
  bool match(const Record& record) const;

  // The line for this kind of finding in this function, and not in those that it calls.
  static std::string line_for(const Record& record);

 private:
  struct Rule {
    KindSet kinds;
    std::string pattern;
  };
  std::vector<Rule> rules_;
};

}  // namespace mpisan
