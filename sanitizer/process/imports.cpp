#include "sanitizer/process/imports.h"

#include <link.h>

#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

using Matcher = FunctionRef<bool(std::string_view)>;

std::string_view dynamic_strings(const dl_phdr_info& module) {
  const char* strings = nullptr;
  std::size_t size = 0;
  for (int index = 0; index < module.dlpi_phnum; ++index) {
    if (module.dlpi_phdr[index].p_type != PT_DYNAMIC) continue;
    const auto* entry = pointer_to<ElfW(Dyn)>(
        static_cast<Address>(module.dlpi_addr + module.dlpi_phdr[index].p_vaddr));
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
      // The kernel's own module keeps an unrelocated address there.
      if (entry->d_tag == DT_STRTAB && entry->d_un.d_ptr >= module.dlpi_addr) {
        strings = pointer_to<char>(static_cast<Address>(entry->d_un.d_ptr));
      }
    }
  }
  return strings == nullptr ? std::string_view{} : std::string_view{strings, size};
}

int has_match(dl_phdr_info* module, std::size_t /*size*/, void* matcher) {
  if (owner_of_library(module->dlpi_name) != Module::Owner::user) return 0;
  for (std::string_view rest = dynamic_strings(*module); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find('\0'));
    if ((*static_cast<Matcher*>(matcher))(name)) return 1;
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return 0;
}

}  // namespace

bool program_uses_symbol(Matcher matches) { return dl_iterate_phdr(has_match, &matches) != 0; }

}  // namespace mpisan
