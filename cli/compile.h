#pragma once

#include <string>

#include "cli/process.h"

namespace mpisan {

// An MPI compiler wrapper and the compiler behind it.
class Toolchain {
 public:
  // `command` is the wrapper and its arguments, which may choose the compiler. With a family, it
  // may be a plain compiler. Throws std::runtime_error if that compiler has no AddressSanitizer.
  explicit Toolchain(const Arguments& command, std::string mpi_family = "");

  // The first line of its --version.
  const std::string& compiler() const { return compiler_; }
  std::string mpi_family() const;

  // These go after the user's flags, since -O2 would undo some of them.
  Arguments compile_flags() const;
  // These go before the user's libraries, so that the runtime comes before MPI.
  Arguments link_flags(bool shared_library = false) const;

 private:
  Arguments wrapper_;
  std::string given_family_;
  std::string compiler_;
  bool is_clang_ = false;
};

[[noreturn]] void compile(const Arguments& command, const std::string& mpi_family);

}  // namespace mpisan
