#include "sanitizer/stack/bindings.h"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "sanitizer/process/elf_tables.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

// A profiling tool defines MPI_X in order to call PMPI_X: no other function has such a twin.
bool is_in_profiling_wrapper(Address code) {
  Dl_info symbol{};
  if (dladdr(pointer_to(code), &symbol) == 0 || symbol.dli_sname == nullptr ||
      strncasecmp(symbol.dli_sname, "mpi_", 4) != 0)
    return false;
  const std::string twin = (symbol.dli_sname[0] == 'M' ? "P" : "p") + std::string(symbol.dli_sname);
  if (dlsym(RTLD_DEFAULT, twin.c_str()) != nullptr) return true;
  dlerror();  // The failure is not the program's to find.
  return false;
}

// Boost.MPI and MPI's C++ bindings are headers, so their code lies in the user's own module.
std::vector<Range> header_binding_code(const Module& module) {
  constexpr std::array prefixes{"_ZN5boost3mpi", "_ZNK5boost3mpi", "_ZN3MPI", "_ZNK3MPI"};
  std::vector<Range> code;
  Elf* elf = map_elf(module);
  SymbolTable(elf, SHT_SYMTAB).for_each([&](const ElfSymbol& symbol) {
    const auto starts_name = [name = symbol.name()](const char* prefix) {
      return name.starts_with(prefix);
    };
    if (std::any_of(prefixes.begin(), prefixes.end(), starts_name))
      code.push_back(Range::sized(module.bias + symbol.st_value, symbol.st_size));
  });
  elf_end(elf);
  return code;
}

bool is_in_header_binding(const Module& module, Address call) {
  static constinit GrowOnlyMap<std::vector<Range>> by_module;
  const std::vector<Range>& code =
      by_module.find_or_add(address_of(&module), [&] { return header_binding_code(module); });
  return std::any_of(code.begin(), code.end(), [&](Range bytes) { return bytes.contains(call); });
}

Binding classify(Address call) {
  const Module* module = module_at(call);
  if (module == nullptr) return Binding::none;
  if (module->path.find("/mpi4py/") != std::string::npos) return Binding::python;
  const bool is_binding = module->owner == Module::Owner::mpi || is_in_profiling_wrapper(call) ||
                          is_in_header_binding(*module, call);
  return is_binding ? Binding::compiled : Binding::none;
}

}  // namespace

Binding learn_binding_at(Site site) {
  // Not under the map's lock: a library's constructor may call MPI with the loader's lock held.
  const Binding binding = classify(site.return_address - 1);
  return known_bindings.find_or_add(site.return_address, [&] { return binding; });
}

}  // namespace mpisan
