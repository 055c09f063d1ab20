#include "sanitizer/report/text_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

struct Palette {
  std::string_view headline, label, plain;
};

Palette palette_for(const Record& record, bool colored) {
  if (!colored) return {};
  return {record.is_error ? "\033[1;31m" : "\033[1;35m", "\033[1m", "\033[0m"};
}

// Names come from the user's program and must not drive the terminal.
std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(),
      [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; }, '?');
  return result;
}

std::string indented_lines(std::string_view text, std::size_t first_indent, std::size_t indent) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) result.append(result.empty() ? first_indent : indent, ' ');
    result += printable(line) + '\n';
  }
  return result;
}

std::string notes_text(const std::vector<RecordNote>& notes, const Palette& palette) {
  constexpr std::size_t label_width = 9;
  std::string text;
  bool after_picture = false;
  for (const RecordNote& note : notes) {
    const bool is_picture = note.label.empty();
    if (is_picture || after_picture) text += '\n';
    after_picture = is_picture;
    if (is_picture) {
      text += indented_lines(note.text, 4, 4);
    } else {
      text += fmt::format("  {}{:<{}}{} {}", palette.label, printable(note.label), label_width,
                          palette.plain, indented_lines(note.text, 0, label_width + 3));
    }
  }
  return after_picture ? text + '\n' : text;
}

}  // namespace

std::string text_report(const Record& record, const RankSet& ranks, bool colored) {
  const Palette palette = palette_for(record, colored);
  std::string text = fmt::format("{}=={}=={}: MPISanitizer: {}: {}{}\n", palette.headline,
                                 ranks.text(), record.is_error ? "ERROR" : "WARNING",
                                 name_of(record.kind), printable(record.headline), palette.plain);
  for (std::size_t i = 0; i < record.stack.size(); ++i) {
    const CodePlace& place = record.stack[i];
    text += fmt::format("    #{} {} at {}\n", i, printable(place.function),
                        printable(short_location(place)));
  }
  text += notes_text(record.notes, palette);
  return text + fmt::format("SUMMARY: MPISanitizer: {} {}\n", name_of(record.kind),
                            printable(summary_place(record)));
}

bool wants_color(std::string_view setting, int descriptor) {
  if (setting != "auto") return setting == "always";
  const char* no_color = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (no_color == nullptr || *no_color == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb") && isatty(descriptor) != 0;
}

}  // namespace mpisan
