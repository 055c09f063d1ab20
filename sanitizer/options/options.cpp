#include "sanitizer/options/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <variant>

#include "sanitizer/base/files.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

// One type for each sort of value: `set` says whether the text is one of its `values`.

struct Flag {
  bool Options::*field;

  static std::string values() { return "0 or 1"; }
  std::string shown(const Options& options) const { return options.*field ? "1" : "0"; }
  bool set(Options& options, std::string_view text) const {
    const std::string word = lower_case(text);
    options.*field = word == "1" || word == "true" || word == "yes" || word == "on";
    return options.*field || word == "0" || word == "false" || word == "no" || word == "off";
  }
};

struct Number {
  int Options::*field;
  int most;

  std::string values() const { return fmt::format("0 to {}", most); }
  std::string shown(const Options& options) const { return std::to_string(options.*field); }
  bool set(Options& options, std::string_view text) const {
    int& number = options.*field;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() && number >= 0 && number <= most;
  }
};

struct Choice {
  std::string Options::*field;
  std::string_view words;

  std::string values() const { return std::string(words); }
  std::string shown(const Options& options) const { return options.*field; }
  bool set(Options& options, std::string_view text) const {
    options.*field = lower_case(text);
    const auto choices = split(words, ',');
    return std::any_of(choices.begin(), choices.end(),
                       [&](std::string_view word) { return trimmed(word) == options.*field; });
  }
};

struct Path {
  std::string Options::*field;

  static std::string values() { return "a path"; }
  std::string shown(const Options& options) const { return options.*field; }
  bool set(Options& options, std::string_view text) const {
    options.*field = text;
    return true;
  }
};

struct Kinds {
  KindSet Options::*field;

  static std::string values() { return "kinds with commas between them, or all"; }
  static std::string shown(const Options& /*options*/) { return ""; }
  bool set(Options& options, std::string_view text) const {
    options.*field = KindSet::named(text);
    return true;
  }
};

struct Option {
  std::string_view name;
  std::variant<Flag, Number, Choice, Path, Kinds> value;
  std::string_view meaning;
};

constexpr std::array option_table{
    Option{"halt_on_error", Flag{&Options::halt_on_error}, "End the job at the first error."},
    Option{"exitcode", Number{&Options::exitcode, 255}, "The exit status after an error."},
    Option{"verbosity", Number{&Options::verbosity, 2},
           "From 1 up, say what goes unchecked and count the calls that were checked."},
    Option{"peers", Flag{&Options::peers},
           "Compare calls across ranks. Switch it off if only some ranks run under mpisan."},
    Option{"leaks", Choice{&Options::leaks, "growing, all"},
           "List the call sites that keep making handles, or every handle that is never freed."},
    Option{"disable", Kinds{&Options::disable}, "Do not report these kinds."},
    Option{"as_error", Kinds{&Options::as_error}, "Make warnings of these kinds errors."},
    Option{"suppressions", Path{&Options::suppressions},
           "A file of KIND:PATTERN lines: findings to leave out."},
    Option{"report_dir", Path{&Options::report_dir},
           "Also keep each rank's findings in this folder, for 'mpisan report'."},
    Option{"log_path", Path{&Options::log_path},
           "Write reports to PATH.PID in place of standard error."},
    Option{"merge_ranks", Flag{&Options::merge_ranks},
           "Print a finding once for all the ranks of a node that have it."},
    Option{"color", Choice{&Options::color, "auto, always, never"},
           "Colour reports. With auto, only on a terminal and without NO_COLOR."},
    Option{"help", Flag{&Options::help}, "Print this list when the program starts."},
};

const Option& option_named(std::string_view spelling) {
  const std::string name = lower_case(spelling);
  std::vector<std::string_view> names;
  for (const Option& option : option_table) {
    if (option.name == name) return option;
    names.push_back(option.name);
  }
  throw std::invalid_argument(
      fmt::format("unknown option '{}'; did you mean '{}'?", spelling, nearest_name(name, names)));
}

constexpr std::string_view separators = ": ,\t\r\n";

bool starts_with_setting(std::string_view text) {
  const std::size_t end = text.find_first_of("=/: ,\t\r\n");
  return end != std::string_view::npos && end > 0 && text[end] == '=';
}

// A colon ends a value. So do a space and a comma, as in the LLVM sanitizers, but only before
// another setting: lists have commas and paths have spaces.
std::string_view take_value(std::string_view& text) {
  std::size_t end = 0;
  if (text.starts_with('"') || text.starts_with('\'')) {
    end = text.find(text.front(), 1);
    if (end == std::string_view::npos) {
      throw std::invalid_argument(fmt::format("the quote is not closed in {}", text));
    }
    const std::string_view quoted = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    return quoted;
  }
  while ((end = text.find_first_of(separators, end)) != std::string_view::npos) {
    if (text[end] == ':' || starts_with_setting(text.substr(end + 1))) break;
    ++end;
  }
  const std::string_view value = text.substr(0, end);
  text.remove_prefix(value.size());
  return trimmed(value);
}

void take_setting(Options& options, std::string_view& text) {
  const std::size_t end = text.find_first_of("=:");
  const Option& option = option_named(trimmed(text.substr(0, end)));
  std::visit(
      [&](const auto& value) {
        if (end == std::string_view::npos || text[end] != '=') {
          throw std::invalid_argument(
              fmt::format("write {}=VALUE, where VALUE is {}", option.name, value.values()));
        }
        text.remove_prefix(end + 1);
        const std::string_view given = take_value(text);
        if (!value.set(options, given)) {
          throw std::invalid_argument(
              fmt::format("{} cannot be '{}': it takes {}", option.name, given, value.values()));
        }
      },
      option.value);
}

struct EnvironmentOptions : Options {
  EnvironmentOptions() {
    const char* text = std::getenv("MPISAN_OPTIONS");
    try {
      Options::operator=(parse_options(text == nullptr ? "" : text));
    } catch (const std::invalid_argument& error) {
      refuse_to_run(fmt::format("MPISAN_OPTIONS: {}", error.what()));
    }
  }
};

}  // namespace

const Options& options() {
  static Immortal<EnvironmentOptions> options;
  return *options;
}

Options parse_options(std::string_view text) {
  Options options;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    if (text.empty()) return options;
    take_setting(options, text);
  }
}

std::vector<OptionHelp> option_help() {
  std::vector<OptionHelp> help;
  for (const Option& option : option_table) {
    std::visit(
        [&](const auto& value) {
          help.push_back({option.name, value.values(), value.shown(Options{}), option.meaning});
        },
        option.value);
  }
  return help;
}

std::string options_help_text() {
  std::string text = "Options, given as MPISAN_OPTIONS=name=value:name=value\n";
  for (const OptionHelp& option : option_help()) {
    text += fmt::format("  {} ({})\n      {}\n", option.name, option.usage(), option.meaning);
  }
  return text;
}

}  // namespace mpisan
