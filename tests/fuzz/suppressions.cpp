#include "sanitizer/report/suppressions.h"

#include "tests/fuzz/fuzz.h"

namespace mpisan {
namespace {

Record found_in(std::string_view function) {
  return {.kind = Kind::buffer_overflow,
          .stack = {{std::string(function), "/src/halo.f90", 42, "/lib/libsolver.so", 0x11a9}}};
}

std::string with_crlf(std::string_view text) {
  std::string saved;
  for (const char letter : text) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  return saved;
}

}  // namespace

void fuzz(std::string_view input) {
  const Record record = found_in("exchange");
  const auto clean = parsed(Suppressions::parse, input);
  const auto windows = parsed(Suppressions::parse, with_crlf(input));
  require(clean.has_value() == windows.has_value(), "line endings do not decide what is refused");
  require(!clean || clean->match(record) == windows->match(record),
          "line endings do not decide what is matched");

  // Names come from C strings.
  const Record named = found_in(input.substr(0, input.find('\0')));
  require(Suppressions::parse(Suppressions::line_for(named)).match(named),
          "the line written for a finding suppresses it");
}

}  // namespace mpisan
