#pragma once

#include <string>
#include <string_view>
#include <vector>

// The files that were installed beside this command, wherever the tree has been moved since.
namespace mpisan {

// PREFIX/lib/mpisan.
std::string library_directory();

// A file in that folder. Throws std::runtime_error if it is not there.
std::string installed_file(std::string_view name);

// The MPI families, "openmpi" and "mpich", for which a runtime is installed.
std::vector<std::string> installed_families();

// Throws std::runtime_error, which says how to get one, if the family has no runtime.
std::string runtime_for(const std::string& family);

inline constexpr std::string_view runtime_prefix = "libmpisan-";

}  // namespace mpisan
