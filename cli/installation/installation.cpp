#include "cli/installation/installation.h"

#include <fmt/core.h>

#include <filesystem>

namespace mpisan {
namespace {

std::string runtime_path(std::string_view family) {
  return fmt::format("{}/{}{}.so", library_directory(), runtime_prefix, family);
}

}  // namespace

std::string library_directory() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/mpisan";
}

std::string installed_file(std::string_view name) {
  std::string path = fmt::format("{}/{}", library_directory(), name);
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error(fmt::format("{} is missing: install mpisan again", path));
  }
  return path;
}

bool is_installed(std::string_view family) { return std::filesystem::exists(runtime_path(family)); }

std::vector<std::string> installed_families() {
  std::vector<std::string> families;
  for (const std::string& family : mpi_families) {
    if (is_installed(family)) families.push_back(family);
  }
  return families;
}

std::string runtime_for(const std::string& family) {
  if (!is_installed(family)) {
    throw std::runtime_error(fmt::format(
        "there is no runtime for {} in {}: build one with 'make install MPICC=/path/to/its/mpicc'",
        family, library_directory()));
  }
  return runtime_path(family);
}

}  // namespace mpisan
