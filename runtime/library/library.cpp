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

enum class CallerKind : std::uint8_t { library, binding, program };

CallerKind classify(Site site) {
  const Module* module = module_at(site.return_address - 1);
  if (module == nullptr || module->owner == Module::Owner::user) {
    const bool is_plugin = module != nullptr && base_name(module->path).starts_with("mca_");
    return is_plugin ? CallerKind::library : CallerKind::program;
  }
  const bool is_binding = module->owner == Module::Owner::mpi && is_language_binding(module->path);
  return is_binding ? CallerKind::binding : CallerKind::library;
}

constinit GrowOnlyMap<CallerKind> caller_kinds;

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

bool is_callback_site(Site site, bool calls_profiling_name) {
  const CallerKind kind =
      caller_kinds.find_or_add(site.return_address, [&] { return classify(site); });
  return kind == CallerKind::binding || (kind == CallerKind::program && !calls_profiling_name);
}

}  // namespace mpisan
