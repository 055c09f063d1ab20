#include "cli/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/installation/installation.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

bool has_any(const Arguments& command, const Arguments& flags) {
  return std::find_first_of(command.begin(), command.end(), flags.begin(), flags.end()) !=
         command.end();
}

// MPICH's wrappers take their compiler from such an argument.
bool chooses_compiler(const std::string& word) {
  return word.starts_with("-cc=") || word.starts_with("-cxx=") || word.starts_with("-fc=");
}

// As in `mpicc --version` and `mpicc -show`, which build systems ask.
bool names_no_file(const Arguments& command) {
  return std::all_of(command.begin() + 1, command.end(),
                     [](const std::string& word) { return word.size() > 1 && word[0] == '-'; });
}

}  // namespace

std::string family_of_wrapper(const std::string& wrapper) {
  if (run_captured({wrapper, "--showme:version"}).says("Open MPI")) return "openmpi";
  const Outcome link = run_captured({wrapper, "-link_info"});
  if (!link.says("-lmpi")) return "";
  return !link.says("-lmpich") && is_installed("mpich-abi") ? "mpich-abi" : "mpich";
}

Toolchain::Toolchain(const Arguments& command) : driver_{require_program(command[0])} {
  std::copy_if(command.begin(), command.end(), std::back_inserter(driver_), chooses_compiler);
  const Outcome version = run_captured(driver_ + Arguments{"--version"});
  if (!version.succeeded()) {
    throw std::runtime_error(
        fmt::format("'{} --version' failed:\n{}", command[0], trimmed(version.output)));
  }
  compiler_ = split(version.output, '\n')[0];
  is_clang_ = version.says("clang version") || version.says("oneAPI DPC++");
  if (!is_clang_ && !version.says("Free Software Foundation")) {
    throw std::runtime_error(fmt::format(
        "'{}' is not GCC, gfortran or Clang, whose AddressSanitizer this mode needs ({}). Build "
        "as usual with -g, and use 'mpisan run' or 'mpisan valgrind'",
        command[0], compiler_));
  }
}

Arguments Toolchain::compile_flags() const {
  // A tail call to MPI would lose the line that a report points at.
  const Arguments common{"-fsanitize=address", "-fsanitize-recover=address",
                         "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"};
  // Every access must reach the hooks that judge it, in large functions too.
  if (!is_clang_) {
    return common + Arguments{"--param=asan-instrumentation-with-call-threshold=2147483647"};
  }
  // Clang also skips accesses that it proves in bounds, and its vector loads read a stride's gaps.
  return common + Arguments{"-mllvm",
                            "-asan-instrumentation-with-call-threshold=-1",
                            "-mllvm",
                            "-asan-opt-globals=0",
                            "-mllvm",
                            "-asan-use-stack-safety=0",
                            "-fno-vectorize",
                            "-fno-slp-vectorize",
                            "-Wno-unused-command-line-argument"};
}

Arguments Toolchain::asan_link_flags() const {
  if (!is_clang_) return {"-fsanitize=address"};
  // The hooks override ASan's functions, which only works with its shared library. Clang also
  // links in helpers that nothing calls, whose imports would look like code that avoids the hooks.
  const Outcome folder = run_captured(driver_ + Arguments{"-print-runtime-dir"});
  return {"-fsanitize=address", "-shared-libasan", "-Wl,--gc-sections",
          fmt::format("-Wl,-rpath,{}", trimmed(folder.output))};
}

Arguments runtime_link_flags(const std::string& wrapper, std::string family) {
  if (family.empty()) family = family_of_wrapper(require_program(wrapper));
  if (family.empty()) {
    throw std::runtime_error(fmt::format(
        "'{}' is not a compiler wrapper of Open MPI or MPICH: use one such as mpicc, or name the "
        "MPI with --mpi=openmpi or --mpi=mpich",
        wrapper));
  }
  return {installed_file("asan_hooks.o"), "-Wl,--push-state,--no-as-needed", runtime_for(family),
          "-Wl,--pop-state", "-Wl,-rpath," + library_directory()};
}

void compile(const Arguments& command, const std::string& family) {
  require_program(command[0]);
  if (names_no_file(command)) exec_in_place(command);

  const Toolchain toolchain(command);
  Arguments before{command[0], "-g"};
  if (!has_any(command, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"})) {
    if (has_any(command,
                {"-static", "--static", "-static-pie", "-static-mpi", "-static-libasan"})) {
      throw std::runtime_error(
          "a program cannot be checked with MPI or ASan linked statically: leave -static out");
    }
    before = before + toolchain.asan_link_flags();
    if (!has_any(command, {"-shared", "--shared"})) {
      before = before + runtime_link_flags(command[0], family);
    }
  }
  exec_in_place(before + Arguments(command.begin() + 1, command.end()) + toolchain.compile_flags());
}

}  // namespace mpisan
