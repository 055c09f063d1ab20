#pragma once

#include <string>

#include "cli/process.h"
#include "cli/program.h"

namespace mpisan {

// What `mpisan run` and `mpisan valgrind` are asked to start.
struct Launch {
  Arguments command;
  std::string mpi_family{};  // Given only where nothing else tells it.
  std::string options{};     // Added to MPISAN_OPTIONS.
};

// Also refuses a launcher in the program's place, and bad options.
Program inspect_launch(const Launch& launch);

// The variables that bring the right runtime into the program.
Environment runtime_environment(const Launch& launch, const Program& program);

[[noreturn]] void run_natively(const Launch& launch);

}  // namespace mpisan
