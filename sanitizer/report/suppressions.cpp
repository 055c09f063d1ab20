#include "sanitizer/report/suppressions.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

constexpr std::size_t largest_file = std::size_t{16} << 20;

std::string glob_for(std::string_view pattern) {
  const bool from_start = pattern.starts_with('^');
  if (from_start) pattern.remove_prefix(1);
  const bool to_end = pattern.ends_with('$');
  if (to_end) pattern.remove_suffix(1);
  std::string glob = from_start ? "" : "*";
  for (const char letter : pattern) {
    if (letter == '?' || letter == '[' || letter == '\\') glob += '\\';
    glob += letter;
  }
  return to_end ? glob : glob + '*';
}

// Editors end lines with LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::vector<std::string> names_in(const Record& record) {
  std::vector<std::string> names{summary_place(record)};
  for (const CodePlace& place : record.stack) {
    names.push_back(place.function);
    for (const std::string& path : {place.file, place.module}) {
      names.push_back(path);
      names.emplace_back(base_name(path));
    }
  }
  return names;
}

}  // namespace

Suppressions Suppressions::parse(std::string_view text) {
  Suppressions suppressions;
  text = without_byte_order_mark(text);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const std::size_t colon = line.find(':');
      if (colon == 0 || colon >= line.size() - 1) {
        throw std::invalid_argument("write KIND:PATTERN, such as buffer-overflow:exchange");
      }
      suppressions.rules_.push_back(
          {KindSet::named(line.substr(0, colon)), glob_for(trimmed(line.substr(colon + 1)))});
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return suppressions;
}

Suppressions Suppressions::read(const std::string& path) {
  const std::string text = read_file(path, largest_file);
  try {
    return parse(text);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}, {}", path, error.what()));
  }
}

bool Suppressions::match(const Record& record) const {
  const std::vector<std::string> names = names_in(record);
  return std::any_of(rules_.begin(), rules_.end(), [&](const Rule& rule) {
    return rule.kinds.contains(record.kind) &&
           std::any_of(names.begin(), names.end(), [&](const std::string& name) {
             return fnmatch(rule.pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
           });
  });
}

std::string Suppressions::line_for(const Record& record) {
  std::string place = summary_place(record);
  if (!record.stack.empty()) {
    // Lines and offsets move with every edit.
    const CodePlace& top = record.stack[0];
    place = top.file.empty() ? fmt::format("({}+*) in {}", base_name(top.module), top.function)
                             : fmt::format("{}:* in {}", base_name(top.file), top.function);
  }
  for (const char ending : {'\r', '\n'}) std::replace(place.begin(), place.end(), ending, '*');
  return fmt::format("{}:^{}$", name_of(record.kind), place);
}

}  // namespace mpisan
