#pragma once

#include <atomic>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/site.h"

namespace mpisan::fortran {

// A function of a Fortran library that we define as well. The runtime does not link such
// libraries, and an interpreter may load several privately, so each call site has its own target.
class HiddenSymbol {
 public:
  enum class Library : std::uint8_t { mpi_binding, libgfortran };

  struct Route {
    Address target = 0;
    bool is_mpis = false;  // Not a stub library's, a profiling tool's or the program's own.
    bool has_gfortran_descriptors = false;
    std::atomic<std::uint64_t> calls{0};
  };

  constexpr HiddenSymbol(const char* name, Library library) : name_(name), library_(library) {}

  Route& route_from(Site site) {
    Route* known = routes_.find(site.return_address);
    return known != nullptr ? *known : add_route(site);
  }

 private:
  Route& add_route(Site site);
  Address find_target(Site site) const;

  const char* name_;
  Library library_;
  GrowOnlyMap<Route> routes_;
};

}  // namespace mpisan::fortran
