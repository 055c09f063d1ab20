#include "sanitizer/process/loaded_files.h"

namespace mpisan {

std::optional<LoadedFile> find_loaded_file(FunctionRef<bool(const LoadedFile&)> matches) {
  struct Search {
    FunctionRef<bool(const LoadedFile&)> matches;
    LoadedFile last;
  } search{matches, {}};
  const auto step = [](dl_phdr_info* each, std::size_t /*size*/, void* data) {
    auto& [matches, last] = *static_cast<Search*>(data);
    last = {each->dlpi_name,
            static_cast<Address>(each->dlpi_addr),
            {each->dlpi_phdr, each->dlpi_phnum}};
    return matches(last) ? 1 : 0;
  };
  return dl_iterate_phdr(step, &search) != 0 ? std::optional(search.last) : std::nullopt;
}

void for_each_loaded_file(FunctionRef<void(const LoadedFile&)> visit) {
  find_loaded_file([&](const LoadedFile& file) {
    visit(file);
    return false;
  });
}

}  // namespace mpisan
