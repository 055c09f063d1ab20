#include "cli/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/installation.h"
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

Toolchain::Toolchain(const Arguments& command, std::string mpi_family)
    : wrapper_{require_program(command[0])}, given_family_(std::move(mpi_family)) {
  std::copy_if(command.begin(), command.end(), std::back_inserter(wrapper_), chooses_compiler);
  const Outcome version = run_captured(wrapper_ + Arguments{"--version"});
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

std::string Toolchain::mpi_family() const {
  if (!given_family_.empty()) return given_family_;
  if (run_captured({wrapper_[0], "--showme:version"}).says("Open MPI")) return "openmpi";
  if (const Outcome shown = run_captured({wrapper_[0], "-link_info"}); shown.says("-lmpi")) {
    return "mpich";
  }
  throw std::runtime_error(fmt::format(
      "'{}' is not a compiler wrapper of Open MPI or MPICH: use one such as mpicc, or name the MPI "
      "with --mpi=openmpi or --mpi=mpich",
      wrapper_[0]));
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

Arguments Toolchain::link_flags(bool shared_library) const {
  Arguments flags{"-fsanitize=address"};
  if (is_clang_) {
    // The hooks override ASan's functions, which only works with its shared library.
    const Outcome folder = run_captured(wrapper_ + Arguments{"-print-runtime-dir"});
    flags =
        flags + Arguments{"-shared-libasan", fmt::format("-Wl,-rpath,{}", trimmed(folder.output))};
  }
  // The program's own hooks and runtime serve its libraries too.
  if (shared_library) return flags;
  return flags + Arguments{installed_file("asan_hooks.o"), "-Wl,--push-state,--no-as-needed",
                           runtime_for(mpi_family()), "-Wl,--pop-state",
                           "-Wl,-rpath," + library_directory()};
}

void compile(const Arguments& command, const std::string& mpi_family) {
  require_program(command[0]);
  if (names_no_file(command)) exec_in_place(command);

  const Toolchain toolchain(command, mpi_family);
  Arguments before{command[0], "-g"};
  if (!has_any(command, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"})) {
    if (has_any(command,
                {"-static", "--static", "-static-pie", "-static-mpi", "-static-libasan"})) {
      throw std::runtime_error(
          "a program cannot be checked with MPI or ASan linked statically: leave -static out");
    }
    before = before + toolchain.link_flags(has_any(command, {"-shared", "--shared"}));
  }
  exec_in_place(before + Arguments(command.begin() + 1, command.end()) + toolchain.compile_flags());
}

}  // namespace mpisan
