#pragma once

#include <string>

namespace mpisan {

// The settings of MPISAN_OPTIONS.
struct Options {
  bool halt_on_error = false;
  int exitcode = 66;
  int verbosity = 0;
  bool peers = true;
  std::string leaks = "growing";  // Or "all".
};

// Read from the environment on first use. A bad option gets one message and ends the process.
const Options& options();

}  // namespace mpisan
