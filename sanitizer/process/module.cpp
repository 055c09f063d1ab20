#include "sanitizer/process/module.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <deque>
#include <optional>
#include <span>

#include "sanitizer/base/immortal.h"
#include "sanitizer/base/lock.h"
#include "sanitizer/base/text.h"
#include "sanitizer/process/loaded_files.h"

namespace mpisan {
namespace {

constexpr const char* program_file = "/proc/self/exe";

// Library names without "lib" and version. A final '*' stands for any ending.
constexpr std::array mpi_libraries{
    "mpi",      "mpi_abi",   "mpi_cxx", "mpi_mpifh", "mpi_usempi*", "mpi_cray",  "mpi_gnu*",
    "mpi_ibm*", "mpich",     "mpich_*", "mpichcxx",  "mpichf90",    "mpichfort", "mpicxx",
    "fmpich",   "mpifort*",  "mpisan*", "open-pal",  "open-rte",    "mca_*",     "pmix",
    "mpiwrap*", "boost_mpi", "ucp",     "ucs",       "uct",         "ucm",       "fabric"};
constexpr std::array system_libraries{
    "c",         "m",         "dl",         "pthread",    "rt",        "gcc_s",   "stdc++", "c++",
    "gomp",      "omp",       "iomp5",      "gfortran",   "quadmath",  "ifcore*", "asan",   "ubsan",
    "clang_rt*", "ld-linux*", "vgpreload*", "linux-vdso", "flang_rt*", "crypto"};

bool is_one_of(std::string_view name, std::span<const char* const> patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    if (pattern.ends_with('*')) return name.starts_with(pattern.substr(0, pattern.size() - 1));
    // Python wheels append "-HASH" to the libraries that they bundle.
    return name.starts_with(pattern) &&
           (name.size() == pattern.size() || name[pattern.size()] == '-');
  });
}

// Absolute, since the program may change its directory before the file is read.
std::string absolute_path(const char* path) {
  std::array<char, PATH_MAX> resolved{};
  return path[0] != '/' && realpath(path, resolved.data()) != nullptr ? resolved.data() : path;
}

std::string program_path() {
  std::array<char, PATH_MAX> target{};
  return readlink(program_file, target.data(), target.size() - 1) > 0 ? target.data() : "";
}

std::optional<LoadedFile> loaded_at(Address address) {
  return find_loaded_file([&](const LoadedFile& file) {
    bool holds_it = false;
    file.for_each_segment(PT_LOAD, [&](Range bytes) { holds_it |= bytes.contains(address); });
    return holds_it;
  });
}

std::string notes_in_memory(const LoadedFile& file) {
  std::string notes;
  file.for_each_segment(PT_NOTE, [&](Range bytes) {
    notes.append(pointer_to<const char>(bytes.begin), bytes.size());
  });
  return notes;
}

Module describe(const LoadedFile& file) {
  Module module;
  module.is_program = file.name[0] == '\0';
  module.path = module.is_program ? program_path() : absolute_path(file.name);
  module.bias = file.bias;
  file.for_each_segment(PT_LOAD, [&](Range bytes) { module.segments.push_back(bytes); });
  module.notes = notes_in_memory(file);
  if (!module.is_program) module.owner = owner_of_library(file.name);
  return module;
}

std::string notes_in_file(Elf* elf) {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf, &size);
  const std::string_view file(bytes, size);
  std::string notes;
  GElf_Phdr header;
  for (int index = 0; gelf_getphdr(elf, index, &header) != nullptr; ++index)
    if (header.p_type == PT_NOTE && header.p_offset <= size)
      notes += file.substr(header.p_offset, header.p_filesz);
  return notes;
}

}  // namespace

bool Module::contains(Range bytes) const {
  return std::any_of(segments.begin(), segments.end(),
                     [&](Range segment) { return segment.contains(bytes); });
}

Module::Owner owner_of_library(std::string_view path) {
  if (path.find("mpi4py/MPI.") != std::string_view::npos) return Module::Owner::mpi;
  std::string_view name = base_name(path);
  name = name.substr(0, name.find('.'));
  if (name.starts_with("lib")) name.remove_prefix(3);
  if (is_one_of(name, mpi_libraries)) return Module::Owner::mpi;
  return is_one_of(name, system_libraries) ? Module::Owner::system : Module::Owner::user;
}

const Module* module_at(Address address) {
  struct Known {
    std::string loader_name;
    Module module;
  };
  static Lock lock;
  static Immortal<std::deque<Known>> all_known;

  const std::optional<LoadedFile> loaded = loaded_at(address);
  if (!loaded) return nullptr;
  const Guard guard(lock);
  for (const Known& known : *all_known)
    if (known.module.bias == loaded->bias && known.loader_name == loaded->name &&
        known.module.notes == notes_in_memory(*loaded))
      return &known.module;
  return &all_known->emplace_back(Known{loaded->name, describe(*loaded)}).module;
}

Elf* map_elf(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  elf_version(EV_CURRENT);
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  if (elf != nullptr && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
    elf_end(elf);
    elf = nullptr;
  }
  close(descriptor);
  return elf;
}

Elf* map_elf(const Module& module) {
  Elf* elf = map_elf(module.is_program ? program_file : module.path);
  if (elf == nullptr || notes_in_file(elf) == module.notes) return elf;
  elf_end(elf);
  return nullptr;
}

}  // namespace mpisan
