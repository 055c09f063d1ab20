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

// Each family of MPI libraries has a binary interface, and so a runtime, of its own. Packages have
// "mpich-abi" too: Debian's MPICH is libmpich.so.12, and all its relatives are libmpi.so.12.
inline const std::vector<std::string> mpi_families{"openmpi", "mpich", "mpich-abi"};

// Those for which a runtime is installed.
std::vector<std::string> installed_families();

bool is_installed(std::string_view family);

// Throws std::runtime_error, which says how to get one, if the family has no runtime.
std::string runtime_for(const std::string& family);

inline constexpr std::string_view runtime_prefix = "libmpisan-";

}  // namespace mpisan
