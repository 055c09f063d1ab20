#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/address.h"

struct Elf;

namespace mpisan {

// The program, or one of its shared libraries, as loaded. Instances live as long as the process.
struct Module {
  enum class Owner : std::uint8_t {
    user,
    mpi,     // The MPI library, its language bindings and mpisan.
    system,  // The C library and the compilers' run-time libraries.
  };

  std::string path;
  Address bias = 0;  // What loading added to the addresses in the file.
  std::vector<Range> segments;
  std::string notes;  // They hold the build ID, which tells one build of a file from the next.
  Owner owner = Owner::user;
  bool is_program = false;

  bool contains(Range bytes) const;
};

// The module that is mapped at `address` now, or null. It asks the dynamic loader each time.
const Module* module_at(Address address);

// Whose code the shared library at `path` is, by its name.
Module::Owner owner_of_library(std::string_view path);

// Maps an ELF file and keeps no descriptor open. Null if it cannot be read.
Elf* map_elf(const std::string& path);

// The module's own file, or null if that has been replaced since it was loaded.
Elf* map_elf(const Module& module);

}  // namespace mpisan
