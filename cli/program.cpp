#include "cli/program.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/installation/installation.h"
#include "cli/process.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

bool changes_identity(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 &&
         (((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
          ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid()));
}

// Why no preloaded library could see the program's MPI calls, or "".
std::string_view obstacle_in(const ElfFile& file, const std::string& path) {
  if (file.is_cut_off()) return "the file is cut off. Build or copy it again";
  if (file.machine() != ElfFile("/proc/self/exe").machine()) {
    return "it was built for another kind of processor";
  }
  if (file.interpreter().empty()) return "it is linked statically. Link it without -static";
  if (file.defines_function("PMPI_Init")) {
    return "its MPI library is linked statically. Link it against the shared one";
  }
  if (changes_identity(path)) return "nothing can be preloaded into a set-user-ID program";
  return "";
}

std::string family_of(const SharedLibrary& mpi, const std::string& program_name) {
  for (const std::string& family : installed_families()) {
    if (ElfFile(runtime_for(family)).needs(mpi.name)) return family;
  }
  throw std::runtime_error(fmt::format(
      "'{}' uses {}, and no runtime in {} was built for it: build one with 'make install "
      "MPICC=/path/to/its/mpicc'",
      program_name, mpi.path, library_directory()));
}

}  // namespace

std::optional<SharedLibrary> find_mpi(const std::vector<SharedLibrary>& libraries) {
  for (const SharedLibrary& library : libraries) {
    if (library.name.starts_with("libmpi") && !library.name.starts_with(runtime_prefix) &&
        ElfFile(library.path).defines_function("PMPI_Comm_rank")) {
      return library;
    }
  }
  return std::nullopt;
}

bool is_asan_library(std::string_view name) {
  return base_name(name).starts_with("libasan.") || base_name(name).starts_with("libclang_rt.asan");
}

Program inspect_program(const std::string& name) {
  Program program{require_program(name)};
  const ElfFile file(program.path);
  if (!file.is_elf()) return program;
  if (const std::string_view obstacle = obstacle_in(file, program.path); !obstacle.empty()) {
    throw std::runtime_error(fmt::format("cannot check '{}': {}", name, obstacle));
  }

  program.libraries = shared_libraries(program.path);
  program.mpi = find_mpi(program.libraries);
  if (program.mpi) program.mpi_family = family_of(*program.mpi, name);
  bool mpi_came_first = false;
  for (const SharedLibrary& library : program.libraries) {
    if (library.path.empty() && !library.name.starts_with(runtime_prefix)) {
      throw std::runtime_error(
          fmt::format("'{}' needs {}, which the loader cannot find", name, library.name));
    }
    if (program.mpi && library.name == program.mpi->name) mpi_came_first = true;
    if (library.name.starts_with(runtime_prefix)) {
      program.has_runtime = !mpi_came_first && !library.path.empty();
    }
    if (is_asan_library(library.name)) program.shared_asan = library.path;
  }
  program.has_asan = !program.shared_asan.empty() || file.defines_function("__asan_init");
  return program;
}

}  // namespace mpisan
