#pragma once

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/site.h"

namespace mpisan {

// What stands between the user's code and MPI's C functions.
enum class Binding : std::uint8_t {
  none,
  compiled,  // MPI's Fortran and C++ bindings, Boost.MPI, a profiling tool.
  python,    // mpi4py.
};

inline constinit GrowOnlyMap<Binding> known_bindings;

Binding learn_binding_at(Site site);

inline Binding binding_at(Site site) {
  const Binding* known = known_bindings.find(site.return_address);
  return known != nullptr ? *known : learn_binding_at(site);
}

}  // namespace mpisan
