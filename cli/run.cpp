#include "cli/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/installation/installation.h"
#include "sanitizer/base/text.h"
#include "sanitizer/options/options.h"
#include "sanitizer/process/preload.h"

namespace mpisan {
namespace {

std::string joined_by_colons(const Arguments& parts) {
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty()) text += (text.empty() ? "" : ":") + part;
  }
  return text;
}

std::string all_options(const Launch& launch) {
  return joined_by_colons({environment_variable("MPISAN_OPTIONS"), launch.options});
}

// For `numactl ./app` or `sh wrapper.sh ./app`.
std::string family_of_an_argument(const Arguments& command) {
  for (const std::string& word : command) {
    if (word.find('/') == std::string::npos || !find_program(word)) continue;
    if (!ElfFile(word).interpreter().empty() && find_mpi(shared_libraries(word))) {
      return inspect_program(word).mpi_family;
    }
  }
  return "";
}

// How the names of the families begin whose launcher this may be.
std::string_view launchers_family() {
  if (!environment_variable("OMPI_COMM_WORLD_SIZE").empty()) return "openmpi";
  return environment_variable("MPI_LOCALNRANKS").empty() ? "" : "mpich";
}

// A wrong guess does no harm: a runtime refuses an MPI library that it was not built for.
std::string likeliest_family() {
  for (const std::string& family : installed_families()) {
    if (family.starts_with(launchers_family()) && find_mpi(shared_libraries(runtime_for(family)))) {
      return family;
    }
  }
  throw std::runtime_error(
      fmt::format("found no MPI library for this job that a runtime in {} was built for: add its "
                  "folder to LD_LIBRARY_PATH",
                  library_directory()));
}

std::string family_for(const Launch& launch, const Program& program) {
  if (program.mpi) {
    if (!launch.mpi_family.empty() && launch.mpi_family != program.mpi_family) {
      throw std::runtime_error(fmt::format("'{}' is linked against {}, not {}", launch.command[0],
                                           program.mpi_family, launch.mpi_family));
    }
    return program.mpi_family;
  }
  std::string family = launch.mpi_family;
  if (family.empty()) family = family_of_an_argument(launch.command);
  return family.empty() ? likeliest_family() : family;
}

// The loader splits LD_PRELOAD at spaces and skips what it then cannot find, but it does not split
// LD_LIBRARY_PATH at them.
std::string preloadable(const std::string& library, Environment& environment) {
  if (library.find(':') != std::string::npos) {
    throw std::runtime_error(fmt::format("cannot preload {}: its path has a colon", library));
  }
  if (library.find(' ') == std::string::npos) return library;
  environment["LD_LIBRARY_PATH"] = joined_by_colons(
      {library.substr(0, library.rfind('/')), environment_variable("LD_LIBRARY_PATH")});
  return std::string(base_name(library));
}

}  // namespace

Program inspect_launch(const Launch& launch) {
  const std::string_view name = base_name(launch.command[0]);
  if (name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "srun") {
    throw std::runtime_error(fmt::format(
        "mpisan goes after the launcher, as in '{} -n 4 mpisan run ./app'", launch.command[0]));
  }
  try {
    parse_options(all_options(launch));
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("MPISAN_OPTIONS: {}", error.what()));
  }
  return inspect_program(launch.command[0]);
}

Environment runtime_environment(const Launch& launch, const Program& program) {
  Environment environment;
  if (!launch.options.empty()) environment["MPISAN_OPTIONS"] = all_options(launch);
  if (program.has_runtime) return environment;

  // ASan insists on being first. The user's own libraries come next: a PMPI tool among them then
  // sees the program's calls, and the runtime sees the tool's.
  const std::string runtime = preloadable(runtime_for(family_for(launch, program)), environment);
  environment["LD_PRELOAD"] =
      joined_by_colons({program.shared_asan, environment_variable("LD_PRELOAD"), runtime});
  environment[preloaded_variable] = joined_by_colons({program.shared_asan, runtime});
  return environment;
}

void run_natively(const Launch& launch) {
  exec_in_place(launch.command, runtime_environment(launch, inspect_launch(launch)));
}

}  // namespace mpisan
