#include "runtime/library/library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "sanitizer/base/files.h"
#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/text.h"
#include "sanitizer/memory/place.h"
#include "sanitizer/process/imports.h"
#include "sanitizer/process/loaded_files.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

bool is_core_library(std::string_view path) {
  const std::string_view name = base_name(path);
  return name.starts_with("libmpi.so") || name.starts_with("libmpich.so");
}

bool is_language_binding(std::string_view path) {
  constexpr std::array<std::string_view, 6> marks{"mpifh", "usempi", "fort",
                                                  "cxx",   "boost",  "MPI."};
  return std::any_of(marks.begin(), marks.end(), [name = base_name(path)](std::string_view mark) {
    return name.find(mark) != std::string_view::npos;
  });
}

std::vector<std::string> loaded_core_libraries() {
  std::vector<std::string> paths;
  for_each_loaded_file([&](const LoadedFile& file) {
    if (is_core_library(file.name)) paths.emplace_back(file.name);
  });
  return paths;
}

bool is_from_callback(Site site, const char* symbol) {
  const bool is_profiling_name = symbol[0] == 'P';
  const Module* module = module_at(site.return_address - 1);
  if (module == nullptr) return !is_profiling_name;
  if (module->owner == Module::Owner::user)
    return !is_profiling_name && !base_name(module->path).starts_with("mca_");
  // A call that ends a callback may be a jump, and then returns to the library.
  if (is_core_library(module->path))
    return !is_profiling_name && !has_relocation_for(*module, symbol);
  return module->owner == Module::Owner::mpi && is_language_binding(module->path);
}

}  // namespace

bool is_plausible_handle(const void* handle, const void* /*null*/) {
  const Address address = address_of(handle);
  const auto place = place_of(address, address_of(__builtin_frame_address(0)));
  if (!place || !place->is_writable || place->storage == Storage::stack || address % 8 != 0) {
    return false;
  }
  return place->storage != Storage::heap || place->bytes.end - address >= 64;
}

bool is_plausible_handle(int handle, int null) {
  constexpr unsigned class_bits = 0x3c000000;
  constexpr unsigned storage_bits = 0xc0000000;
  return ((handle ^ null) & class_bits) == 0 && (handle & storage_bits) != 0;
}

MPI_Group world_group() {
  static const MPI_Group group = [] {
    MPI_Group made = MPI_GROUP_NULL;
    PMPI_Comm_group(MPI_COMM_WORLD, &made);
    return made;
  }();
  return group;
}

bool is_within_world(MPI_Group group) {
  MPI_Group strangers = MPI_GROUP_NULL;
  int count = 0;
  PMPI_Group_difference(group, world_group(), &strangers);
  PMPI_Group_size(strangers, &count);
  if (strangers != MPI_GROUP_EMPTY) PMPI_Group_free(&strangers);
  return count == 0;
}

bool handles_may_be_made_unseen() {
  return program_uses_symbol([](std::string_view symbol) {
    const std::string name = lower_case(symbol.substr(0, 10));
    return name.starts_with("mpix_") && name != "mpix_query";
  });
}

void verify_linkage() {
  const std::vector<std::string> libraries = loaded_core_libraries();
  if (libraries.size() > 1) {
    refuse_to_run(fmt::format(
        "this runtime was built for {}, but the program uses another MPI library: both {} and {} "
        "are loaded. Let 'mpisan run' or 'mpisan compile' pick the runtime.",
        library_name, libraries[0], libraries[1]));
  }
  const Module* first = module_at(address_of(dlsym(RTLD_DEFAULT, "PMPI_Init")));
  if (first != nullptr && is_core_library(first->path)) {
    refuse_to_run(
        fmt::format("{} is linked before mpisan's runtime, so no call would be checked. "
                    "Put the output of 'mpisan flags' before the MPI library.",
                    first->path));
  }
}

bool is_callback_site(Site site, const char* symbol) {
  static constinit GrowOnlyMap<bool> verdicts;
  return verdicts.find_or_add(fingerprint(site.return_address, address_of(symbol)),
                              [&] { return is_from_callback(site, symbol); });
}

}  // namespace mpisan
