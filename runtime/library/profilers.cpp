#include "runtime/library/profilers.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "sanitizer/process/module.h"

namespace mpisan {

bool has_profiler_below() {
  static const bool has_one = [] {
    const auto module_of = [](const char* name) {
      return module_at(address_of(dlsym(RTLD_NEXT, name)));
    };
    constexpr std::array names{"PMPI_Send",    "PMPI_Ssend",    "PMPI_Rsend",
                               "PMPI_Recv",    "PMPI_Sendrecv", "PMPI_Sendrecv_replace",
                               "PMPI_Waitany", "PMPI_Waitsome"};
    return std::any_of(names.begin(), names.end(),
                       [&](const char* name) { return module_of(name + 1) != module_of(name); });
  }();
  return has_one;
}

}  // namespace mpisan
