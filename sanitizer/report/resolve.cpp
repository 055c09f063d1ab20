#include "sanitizer/report/resolve.h"

#include <fmt/core.h>

#include "sanitizer/debuginfo/symbolizer.h"

namespace mpisan {
namespace {

constexpr std::size_t most_frames = 32;

CodePlace place_of(const SourceLocation& location) {
  return {location.function, location.file, location.line, location.module, location.module_offset};
}

// Never empty unless `stack` is: a library's frame says more than none.
std::vector<CodePlace> users_frames(const std::vector<Site>& stack) {
  std::vector<CodePlace> places;
  for (const Site site : stack) {
    for (const SourceLocation& location : symbolize(site)) {
      if (!location.is_users) continue;
      places.push_back(place_of(location));
      if (location.function == "main" || places.size() == most_frames) return places;
    }
  }
  if (places.empty() && !stack.empty()) places.push_back(place_of(symbolize(stack[0]).back()));
  return places;
}

std::string text_of(const Note& note) {
  if (!note.site) return note.text;
  std::string text = note.text;
  if (!note.event.empty()) text += (text.empty() ? "" : ", ") + note.event;
  return fmt::format("{}{}at {}", text, text.empty() ? "" : " ",
                     short_location(users_frames({note.site}).front()));
}

}  // namespace

Record resolve(const Finding& finding, const std::vector<Site>& stack) {
  Record record{.kind = finding.kind,
                .is_error = finding.severity != Severity::warning,
                .headline = finding.headline,
                .stack = users_frames(stack)};
  for (const Note& note : finding.notes) {
    record.notes.push_back({note.label, text_of(note), note.drawing});
  }
  return record;
}

}  // namespace mpisan
