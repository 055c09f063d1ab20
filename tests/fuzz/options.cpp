#include "sanitizer/options/options.h"

#include "tests/fuzz/fuzz.h"

void mpisan::fuzz(std::string_view input) {
  const std::optional<Options> given = parsed(parse_options, input);
  if (!given) return;
  require(given->exitcode >= 0 && given->exitcode <= 255, "the exit status is one byte");
  require(given->leaks == "all" || given->leaks == "growing", "a choice is one of its words");

  const Options more = parse_options(std::string(input) + ":verbosity=2");
  require(more.verbosity == 2, "a setting can be appended");
  require(more.exitcode == given->exitcode && more.report_dir == given->report_dir,
          "an appended setting leaves the others alone");
}
