#pragma once

#include <mpi.h>

#include <string_view>
#include <type_traits>

#include "sanitizer/base/site.h"

// What differs between MPI libraries, and how this one is loaded.
namespace mpisan {

#ifdef OPEN_MPI
inline constexpr std::string_view library_name = "Open MPI";
#else
inline constexpr std::string_view library_name = "MPICH";
#endif

// Whether a value that we have never seen could be a handle of the class of `null`. Open MPI's
// are pointers to its objects; MPICH's are integers that carry their class.
bool is_plausible_handle(const void* handle, const void* null);
bool is_plausible_handle(int handle, int null);

inline bool is_ignored(const MPI_Status* statuses) {
  // NOLINTNEXTLINE(misc-redundant-expression): the standard lets the two differ.
  return statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
}

// Whether this is one of the library's permanent, always complete requests.
bool is_shared_request(MPI_Request request);

// A library that follows a pointer cannot itself tell that the handle has been freed.
template <class Handle>
inline constexpr bool library_detects_stale = !std::is_pointer_v<Handle>;

// The program calls extensions that we do not intercept, so a freed handle's value may be valid
// again without our knowing. Slow.
bool handles_may_be_made_unseen();

// Ends the process with a message if MPI calls would miss this runtime, or reach another library
// than the one it was built for.
void verify_linkage();

// Whether a call to MPI from `site`, made while the library is running, comes from a callback of
// the program's rather than from the library, from us or from a profiling tool.
bool is_callback_site(Site site, bool calls_profiling_name);

}  // namespace mpisan
