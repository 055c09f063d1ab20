#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace mpisan {

// Each fuzzer defines this. Any exception that leaves it is a failure.
void fuzz(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "It is not true that %s\n", property);
  std::abort();
}

// What `parse` makes of the text, or nothing if it refuses in the way that parsers may.
template <class Parser>
auto parsed(Parser parse, std::string_view text) -> std::optional<decltype(parse(text))> {
  try {
    return parse(text);
  } catch (const std::invalid_argument& refusal) {
    require(*refusal.what() != '\0', "a refusal gives its reason");
    return std::nullopt;
  }
}

}  // namespace mpisan

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mpisan::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
