#include "cli/doctor.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/compile.h"
#include "cli/explain/explain.h"
#include "cli/installation/installation.h"
#include "cli/program.h"
#include "cli/valgrind.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

void say(std::string_view label, std::string_view text) {
  fmt::print("  {:<12}{}\n", label, text);
  std::fflush(stdout);
}

// Debian gives each family's wrappers a suffix.
std::optional<std::string> find_wrapper(const std::string& name, const std::string& family) {
  for (const std::string& candidate : {name + "." + family, name}) {
    if (find_program(candidate) && family_of_wrapper(candidate) == family) return candidate;
  }
  return std::nullopt;
}

// Whether the wrapper's compiler is one that `mpisan compile` takes.
bool describe_wrapper(std::string_view language, const std::optional<std::string>& wrapper) {
  try {
    say(language, wrapper ? *wrapper + ": " + Toolchain({*wrapper}).compiler()
                          : "no compiler wrapper on PATH");
    return wrapper.has_value();
  } catch (const std::runtime_error& error) {
    say(language, error.what());
    return false;
  }
}

// Runs the example of an overflow on one rank, which needs no launcher and so no allocation.
class Trial {
 public:
  int worked = 0;
  int failed = 0;

  void try_mode(const std::string& mode, const std::string& wrapper) {
    const bool is_asan = mode == "asan";
    const Arguments build =
        (is_asan ? Arguments{self_, "compile"} : Arguments{}) +
        Arguments{wrapper, "-g", example_file(Kind::buffer_overflow), "-o", app_};
    const Arguments start = is_asan ? Arguments{app_} : Arguments{self_, mode, app_};
    Outcome outcome = run_captured(build);
    if (!outcome.succeeded() && is_asan) {
      say(mode, fmt::format("not available, as the compiler says:\n{}", trimmed(outcome.output)));
      return;
    }
    if (outcome.succeeded()) {
      outcome = run_captured(start, {.environment = {{"MPISAN_OPTIONS", ""}}, .seconds = 60});
    }
    if (outcome.says("SUMMARY: MPISanitizer: buffer-overflow buffer-overflow.c:")) {
      ++worked;
      say(mode, "works: it found a planted overflow, and its line");
    } else {
      ++failed;
      say(mode, fmt::format("FAILED to find a planted overflow:\n{}", trimmed(outcome.output)));
    }
  }

 private:
  ScratchDirectory folder_;
  std::string app_ = folder_.path() + "/app";
  std::string self_ = std::filesystem::canonical("/proc/self/exe");
};

void examine_family(const std::string& family, Trial& trial) {
  fmt::print("\n{}\n", family);
  const auto mpi = find_mpi(shared_libraries(runtime_for(family)));
  say("library", mpi ? mpi->path : "not on the loader's path");
  if (!mpi) return;
  const auto wrapper = find_wrapper("mpicc", family);
  const bool has_asan = describe_wrapper("C", wrapper);
  describe_wrapper("C++", find_wrapper("mpicxx", family));
  describe_wrapper("Fortran", find_wrapper("mpif90", family));
  if (!wrapper) return;
  trial.try_mode("run", *wrapper);
  if (has_asan) trial.try_mode("asan", *wrapper);
  if (find_program("valgrind")) trial.try_mode("valgrind", *wrapper);
}

std::string calls_not_intercepted(const Program& program) {
  const ElfFile runtime(runtime_for(program.mpi_family));
  std::string names;
  for (const std::string& name : ElfFile(program.path).imports()) {
    if (name.starts_with("MPI_") && !runtime.defines_function(name) &&
        ElfFile(program.mpi->path).defines_function("P" + name)) {
      names += (names.empty() ? "" : ", ") + name;
    }
  }
  return names;
}

void examine_program(const Program& program) {
  fmt::print("\n{}\n", program.path);
  if (!program.mpi) {
    say("MPI", "not linked: 'mpisan run' checks the MPI that it loads or starts later");
    return;
  }
  say("MPI", fmt::format("{} ({})", program.mpi_family, program.mpi->path));
  const ElfFile file(program.path);
  if (file.has_section(".debug_info")) {
    say("debug info", "yes: reports name lines, and datatypes are held against declared types");
  } else if (file.has_section(".gnu_debuglink")) {
    say("debug info", "in a separate file, which must be installed for lines and declared types");
  } else {
    say("debug info", "none, so no lines, extent-mismatch or type-mismatch: build it with -g");
  }
  if (program.has_runtime) {
    say("start", "with plain mpirun, since it links mpisan");
  } else {
    say("start", fmt::format("mpirun -n 2 mpisan run {}", command_line({program.path})));
  }
  if (program.has_asan) {
    say("ASan", program.has_runtime
                    ? "yes: heap, stack and global bounds, and each access to a pending buffer"
                    : "yes: heap, stack and global bounds. 'mpisan compile' adds pending buffers");
  } else {
    say("ASan", "no: heap and declared bounds, and what shows at an MPI call");
    const std::string obstacle = valgrind_obstacle(program);
    say("Valgrind",
        obstacle.empty()
            ? "'mpisan valgrind' adds uninitialized-send and accesses to pending receives"
            : obstacle);
  }
  if (const std::string names = calls_not_intercepted(program); !names.empty()) {
    say("unchecked", names);
  }
}

}  // namespace

int doctor(const std::string& program_name) {
  const Program program = program_name.empty() ? Program{} : inspect_program(program_name);
  fmt::print("mpisan {}\n", MPISAN_VERSION);
  say("runtimes", fmt::format("{} in {}", command_line(installed_families()), library_directory()));
  const std::string valgrind = valgrind_version();
  say("Valgrind", valgrind.empty() ? "not on PATH, so there is no 'mpisan valgrind'" : valgrind);
  if (!program_name.empty()) examine_program(program);

  Trial trial;
  for (const auto& family : program.mpi ? Arguments{program.mpi_family} : installed_families()) {
    examine_family(family, trial);
  }
  if (trial.worked + trial.failed == 0) {
    fmt::print("\nNothing could be tried: that takes an MPI library and its mpicc on PATH.\n");
  }
  return trial.worked > 0 && trial.failed == 0 ? 0 : 1;
}

}  // namespace mpisan
