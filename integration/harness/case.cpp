#include "integration/harness/case.h"

#include <fmt/core.h>

#include <algorithm>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

constexpr int error_status = 66;

bool has(const Arguments& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A finding of mpisan's, ASan's or LeakSanitizer's, or any line of memcheck's, which runs quietly.
bool is_alarm(std::string_view line) {
  const std::size_t after_pid = line.find_first_not_of("0123456789", 2);
  const bool is_valgrinds = line.starts_with("==") && after_pid != std::string_view::npos &&
                            after_pid > 2 && line.substr(after_pid).starts_with("== ");
  return is_valgrinds || (contains(line, "Sanitizer") &&
                          (contains(line, "ERROR: ") || contains(line, "WARNING: ")));
}

}  // namespace

Case::Case(std::string name, std::string path) : name_(std::move(name)), path_(std::move(path)) {
  const std::string text = read_file(path_, std::size_t{1} << 20);
  const std::string comment = path_.ends_with("90") ? "! " : "// ";
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trimmed(line).ends_with(comment + "BUG")) bug_lines_.push_back(number);
    const std::size_t colon = line.find(": ");
    if (line.starts_with(comment) && colon != std::string_view::npos) {
      header_.emplace(line.substr(comment.size(), colon - comment.size()),
                      trimmed(line.substr(colon + 2)));
    }
  }
  if (words("expect").empty() || words("ranks").empty() ||
      (!is_clean() && (words("modes").empty() || bug_lines_.empty()))) {
    throw std::runtime_error(name_ + " needs 'expect', 'ranks', 'modes' and a line marked BUG");
  }
}

Arguments Case::lines(const std::string& key) const {
  Arguments values;
  for (auto [line, end] = header_.equal_range(key); line != end; ++line) {
    values.push_back(line->second);
  }
  return values;
}

Arguments Case::words(const std::string& key) const {
  Arguments words;
  for (const std::string& line : lines(key)) {
    for (const std::string_view word : split(line, key == "expect" ? '|' : ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

bool Case::is_reported_in(Mode mode) const {
  return !is_clean() && has(words("modes"), name_of(mode));
}

Outcome Case::build_and_run(const std::string& mpi, Mode mode, bool fixed,
                            const Arguments& more_flags) const {
  Job job(mpi, mode);
  if (has(words("compiler"), "clang")) job.use_clang();
  // Every rank prints its own report, so that what the output says does not depend on who is first.
  std::string& options = job.settings.environment["MPISAN_OPTIONS"] = "merge_ranks=0";
  for (const std::string& line : lines("options")) options += ":" + line;
  job.build(path_, more_flags + words("flags") + (fixed ? Arguments{"-DFIXED"} : Arguments{}));
  return job.launch(std::stoi(words("ranks")[0]));
}

std::string Case::fault_of_place(const Outcome& outcome) const {
  for (const std::string& kind : words("expect")) {
    for (const int line : bug_lines_) {
      if (outcome.says(
              fmt::format("SUMMARY: MPISanitizer: {} {}:{} in ", kind, base_name(path_), line))) {
        return "";
      }
    }
  }
  return fmt::format("no {} at a line marked BUG", lines("expect")[0]);
}

std::string Case::fault_of_status(const Outcome& outcome) const {
  const bool has_error = outcome.says("ERROR: MPISanitizer");
  const Arguments severity = words("severity");
  if (!severity.empty() && has_error != has(severity, "error")) {
    return "the severity is not " + severity[0];
  }
  const Arguments pinned = words("status");
  const std::string wanted =
      pinned.empty() ? std::to_string(has_error ? error_status : 0) : pinned[0];
  if (wanted == "nonzero" ? outcome.status != 0 : wanted == std::to_string(outcome.status)) {
    return "";
  }
  return fmt::format("exited {}, not {}", outcome.status, wanted);
}

std::string Case::fault_of_buggy(const Outcome& outcome, Mode mode) const {
  if (std::string fault = fault_of_place(outcome); !fault.empty()) return fault;
  if (outcome.timed_out) return "reported, but hung";
  for (const std::string& text : lines("says") + lines("says " + name_of(mode))) {
    if (!outcome.says(text)) return fmt::format("does not say \"{}\"", text);
  }
  for (const std::string& text : lines("lacks") + lines("lacks " + name_of(mode))) {
    if (outcome.says(text)) return fmt::format("says \"{}\"", text);
  }
  return fault_of_status(outcome);
}

std::string Case::fault_of_correct(const Outcome& outcome) const {
  const Arguments allowed = words("allow");
  for (const std::string_view line : split(outcome.output, '\n')) {
    const auto allows = [&](const std::string& kind) {
      return contains(line, "WARNING: MPISanitizer: " + kind);
    };
    if (is_alarm(line) && std::none_of(allowed.begin(), allowed.end(), allows)) {
      return fmt::format("false alarm: {}", line);
    }
  }
  if (outcome.timed_out) return "hung";
  return outcome.status == 0 ? "" : fmt::format("exited {}", outcome.status);
}

}  // namespace mpisan::testing
