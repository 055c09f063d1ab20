#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/kinds/kinds.h"

namespace mpisan {

// The settings of MPISAN_OPTIONS. Each has a line in the table of options.cpp, which explains it.
struct Options {
  bool halt_on_error = false;
  int exitcode = 66;
  int verbosity = 0;
  bool peers = true;
  std::string leaks = "growing";  // Or "all".
  KindSet disable;
  KindSet as_error;
  std::string suppressions;
  std::string report_dir;
  std::string log_path;
  bool merge_ranks = true;
  std::string color = "auto";
  bool help = false;
};

// Read from the environment on first use. A bad option gets one message and ends the process.
const Options& options();

// Throws std::invalid_argument, whose message says what is wrong and what was probably meant.
Options parse_options(std::string_view text);

struct OptionHelp {
  std::string_view name;
  std::string values;
  std::string default_value;
  std::string_view meaning;

  std::string usage() const {
    return default_value.empty() ? values : values + "; " + default_value + " by default";
  }
};
std::vector<OptionHelp> option_help();

// What `help=1` prints.
std::string options_help_text();

}  // namespace mpisan
