#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/elf_file.h"

namespace mpisan {

// What a program's file says about how it can be checked.
struct Program {
  std::string path;
  std::vector<SharedLibrary> libraries{};
  // Nothing for a script, and for a program such as Python that loads MPI later.
  std::optional<SharedLibrary> mpi{};
  std::string mpi_family{};
  bool has_runtime = false;  // It links mpisan's runtime, ahead of MPI.
  bool has_asan = false;
  std::string shared_asan{};  // The path of its ASan library, unless that is linked in.
};

// Throws std::runtime_error for a program that is missing, or that would run unchecked.
Program inspect_program(const std::string& name);

// The MPI library among these.
std::optional<SharedLibrary> find_mpi(const std::vector<SharedLibrary>& libraries);

bool is_asan_library(std::string_view name);

}  // namespace mpisan
