#pragma once

#include <string>

#include "cli/process.h"

namespace mpisan {

// A compiler, or an MPI wrapper with one behind it.
class Toolchain {
 public:
  // `command` may have arguments that choose the compiler. Throws std::runtime_error if that
  // compiler has no AddressSanitizer.
  explicit Toolchain(const Arguments& command);

  // The first line of its --version.
  const std::string& compiler() const { return compiler_; }

  // These go after the user's flags, since -O2 would undo some of them.
  Arguments compile_flags() const;
  // All that a shared library needs: the program's hooks and runtime serve it too.
  Arguments asan_link_flags() const;

 private:
  Arguments driver_;
  std::string compiler_;
  bool is_clang_ = false;
};

// One of mpi_families, or "" for anything else.
std::string family_of_wrapper(const std::string& wrapper);

// For a program, before its own libraries, so that the runtime comes before MPI. The wrapper is
// asked only if `family` is empty.
Arguments runtime_link_flags(const std::string& wrapper, std::string family);

[[noreturn]] void compile(const Arguments& command, const std::string& family);

}  // namespace mpisan
