#include "fortran/hidden_symbol.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/library/library.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/kept_errno.h"
#include "sanitizer/process/loaded_files.h"
#include "sanitizer/process/module.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::fortran {
namespace {

// In a loaded library or what it depends on, unless that is our own definition.
Address symbol_in(const char* library, const char* name, const char* version = nullptr) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return 0;
  const Address symbol =
      address_of(version == nullptr ? dlsym(handle, name) : dlvsym(handle, name, version));
  dlclose(handle);
  return module_at(symbol) == module_at(reinterpret_cast<Address>(&symbol_in)) ? 0 : symbol;
}

Address symbol_seen_from(Address code, const char* name, const char* version = nullptr) {
  const Module* module = module_at(code);
  return module == nullptr || module->is_program ? 0
                                                 : symbol_in(module->path.c_str(), name, version);
}

bool links_libgfortran_8(Address code) {
  return symbol_seen_from(code, "_gfortran_st_write", "GFORTRAN_8") != 0;
}

Address symbol_in_any_library(const char* name) {
  std::vector<std::string> libraries;
  for_each_loaded_file([&](const LoadedFile& file) { libraries.emplace_back(file.name); });
  for (const std::string& library : libraries) {
    if (const Address symbol = symbol_in(library.c_str(), name)) return symbol;
  }
  return 0;
}

// A linker with --as-needed drops the binding if we define all that the program calls in it.
void load_bindings() {
  const auto names = is_open_mpi ? std::array{"libmpi_usempif08.so.40", "libmpi_mpifh.so.40"}
                                 : std::array{"libmpichfort.so.12", "libmpifort.so.12"};
  for (const char* name : names) {
    if (dlopen(name, RTLD_LAZY | RTLD_GLOBAL) != nullptr) return;
  }
}

}  // namespace

Address HiddenSymbol::find_target(Site site) const {
  const Address own = symbol_seen_from(site.return_address - 1, name_);
  // An older libgfortran has other symbol versions, so the loader would have passed the newer by.
  if (own != 0 && library_ == Library::libgfortran && !links_libgfortran_8(own)) return own;
  if (const Address global = address_of(dlsym(RTLD_NEXT, name_))) return global;
  if (own != 0) return own;
  // After a tail call, the site is not in the library that made the call.
  if (const Address any = symbol_in_any_library(name_)) return any;
  if (library_ == Library::mpi_binding) load_bindings();
  return symbol_in_any_library(name_);
}

HiddenSymbol::Route& HiddenSymbol::add_route(Site site) {
  const OutsideProgram outside;
  const KeptErrno kept_errno;
  const Address target = find_target(site);
  if (target == 0) {
    refuse_to_run(fmt::format(
        "the program calls {}, but no library defines it: link with mpif90 and -Wl,--no-as-needed",
        name_));
  }
  const bool is_mpis = module_at(target)->owner == Module::Owner::mpi;
  const bool has_descriptors = links_libgfortran_8(target);
  dlerror();  // Our failed look-ups are not the program's to find.
  return routes_.find_or_add(site.return_address, [&] {
    return Route{target, is_mpis, has_descriptors};
  });
}

}  // namespace mpisan::fortran
