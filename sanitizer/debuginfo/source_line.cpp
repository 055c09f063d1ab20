#include "sanitizer/debuginfo/source_line.h"

#include <sys/stat.h>

#include <cctype>
#include <stdexcept>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_continuation_lines = 16;
constexpr std::size_t max_source_size = 64 << 20;

std::optional<std::string> read_source(const SourceLine& line) {
  const std::string path =
      (line.file.starts_with('/') ? "" : std::string(line.folder) + "/") + std::string(line.file);
  // Missing sources are common, and under ASan a throw clears the stack's shadow.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  try {
    return read_file(path, max_source_size);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// Each line without its trailing comment and blanks.
std::vector<std::string_view> code_lines(std::string_view text, std::string_view comment) {
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) {
    line = line.substr(0, line.find(comment));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  }
  return lines;
}

bool continues(std::string_view line, std::string_view next, Language language) {
  if (language != Language::fortran)
    return !line.empty() && !line.starts_with('#') &&
           std::string_view(";{}").find(line.back()) == none;
  // Fixed form marks a continuation in column 6, where free form may start a statement.
  const bool is_marked = next.find_first_not_of(' ') == 5 && next[5] != '0' &&
                         std::isalpha(static_cast<unsigned char>(next[5])) == 0;
  return line.ends_with('&') || is_marked;
}

bool is_name_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

}  // namespace

SourceLine line_of_code(const Die& unit, Address code) {
  Dwarf_Line* row = unit ? dwarf_getsrc_die(unit.raw(), code) : nullptr;
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  if (file == nullptr) return {};
  SourceLine line{file, unit.text(DW_AT_comp_dir)};
  dwarf_lineno(row, &line.number);
  return line;
}

SourceLine line_of_call(const Die& inlined_function) {
  const Die unit = inlined_function.unit();
  const std::optional<Offset> index = inlined_function.constant(DW_AT_call_file);
  Dwarf_Files* files = nullptr;
  if (!index || dwarf_getsrcfiles(unit.raw(), &files, nullptr) != 0) return {};
  const char* file = dwarf_filesrc(files, *index, nullptr, nullptr);
  if (file == nullptr) return {};
  return {file, unit.text(DW_AT_comp_dir),
          static_cast<int>(inlined_function.constant(DW_AT_call_line).value_or(0))};
}

std::optional<std::string> read_statement(const SourceLine& line, Language language) {
  const std::optional<std::string> text = read_source(line);
  if (!text || line.number <= 0) return std::nullopt;
  return statement_in(*text, line.number, language);
}

bool may_define_macros(const SourceLine& line) {
  const std::string text = read_source(line).value_or("#define");
  const std::vector<std::string_view> lines = split(text, '\n');
  return std::any_of(lines.begin(), lines.end(), [](std::string_view each) {
    return each.starts_with('#') &&
           (has_identifier(each, "define") ||
            (has_identifier(each, "include") && !has_identifier(each, "mpif")));
  });
}

std::string statement_in(std::string_view text, int line_number, Language language) {
  const auto lines = code_lines(text, language == Language::fortran ? "!" : "//");
  if (line_number < 1 || line_number > std::ssize(lines)) return "";
  const std::size_t given = line_number - 1;
  std::size_t first = given;
  std::size_t last = given;
  while (first > 0 && given - first < max_continuation_lines &&
         continues(lines[first - 1], lines[first], language))
    --first;
  while (last + 1 < lines.size() && last - given < max_continuation_lines &&
         continues(lines[last], lines[last + 1], language))
    ++last;
  std::string statement;
  for (std::size_t index = first; index <= last; ++index) statement.append(lines[index]) += ' ';
  return language == Language::fortran ? lower_case(statement) : statement;
}

std::optional<MpiCall> mpi_call_in(std::string_view statement, Language language) {
  std::string text(statement);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
  const std::string lower = lower_case(text);
  const std::size_t start = lower.find("mpi_");
  const std::size_t open = lower.find('(', start);
  if (open == none) return std::nullopt;
  MpiCall call{lower.substr(start, open - start), {""}};
  int depth = 0;
  for (std::size_t at = open + 1; at < text.size(); ++at) {
    const char letter = text[at];
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    // With a second statement on the line, there is no telling which is being executed.
    if (depth < 0)
      return text.substr(at + 1).find_first_not_of(");") == none ? std::optional(call)
                                                                 : std::nullopt;
    if (depth == 0 && letter == ',')
      call.arguments.emplace_back();
    else if (letter != '&' || language != Language::fortran)  // There it marks a continuation.
      call.arguments.back() += letter;
  }
  return std::nullopt;
}

std::vector<std::string_view> identifiers_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && is_name_character(text[end]);) ++end;
    if (end > start && std::isdigit(static_cast<unsigned char>(text[start])) == 0)
      names.push_back(text.substr(start, end - start));
  }
  return names;
}

bool has_identifier(std::string_view statement, std::string_view name) {
  const std::vector<std::string_view> names = identifiers_in(statement);
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace mpisan
