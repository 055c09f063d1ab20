#pragma once

#include <mpi.h>

#include <string_view>
#include <type_traits>

#include "sanitizer/base/next_symbol.h"
#include "sanitizer/base/site.h"

// The library's own function, past our interceptor of that name: for the hot path.
#define MPISAN_DIRECT(function) MPISAN_DIRECT_BY_NAME(function)
#define MPISAN_DIRECT_BY_NAME(function)                                            \
  ([] {                                                                            \
    static constinit ::mpisan::NextSymbol<decltype(::function)> direct(#function); \
    return direct.get();                                                           \
  }())

// What differs between MPI libraries, and how this one is loaded.
namespace mpisan {

#ifdef OPEN_MPI
inline constexpr std::string_view library_name = "Open MPI";
#else
inline constexpr std::string_view library_name = "MPICH";
#endif
inline constexpr bool is_open_mpi = library_name == "Open MPI";

// Whether a value that we have never seen could be a handle of the class of `null`. Open MPI's
// are pointers to its objects; MPICH's are integers that carry their class.
bool is_plausible_handle(const void* handle, const void* null);
bool is_plausible_handle(int handle, int null);

inline bool is_ignored(const MPI_Status* statuses) {
  // NOLINTNEXTLINE(misc-redundant-expression): the standard lets the two differ.
  return statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
}

// Whether this is one of the library's permanent, always complete requests.
inline bool is_shared_request(MPI_Request request) {
#ifdef OPEN_MPI
  static constinit NextSymbol<ompi_request_t> empty_request("ompi_request_empty");
  return request == empty_request.get();
#else
  constexpr unsigned builtin = 1;
  return static_cast<unsigned>(request) >> 30 == builtin;
#endif
}

inline Offset bytes_of_message(const MPI_Status& status) {
#ifdef OPEN_MPI
  return static_cast<Offset>(status._ucount);
#else
  int bytes = 0;
  MPISAN_DIRECT(PMPI_Get_count)(&status, MPI_BYTE, &bytes);
  if (bytes != MPI_UNDEFINED) return bytes;
  MPI_Count many_bytes = 0;
  PMPI_Get_elements_x(&status, MPI_BYTE, &many_bytes);
  return many_bytes;
#endif
}

// Also true after an error.
inline bool has_completed(MPI_Request& request) {
  int is_done = 0;
  return MPISAN_DIRECT(PMPI_Test)(&request, &is_done, MPI_STATUS_IGNORE) != MPI_SUCCESS ||
         is_done != 0;
}

// Made at the first call, and never freed.
MPI_Group world_group();
bool is_within_world(MPI_Group group);

// A library that follows a pointer cannot itself tell that the handle has been freed.
template <class Handle>
inline constexpr bool library_detects_stale = !std::is_pointer_v<Handle>;

// The program calls extensions that we do not intercept, so a freed handle's value may be valid
// again without our knowing. Slow.
bool handles_may_be_made_unseen();

// Ends the process with a message if MPI calls would miss this runtime, or reach another library
// than the one it was built for.
void verify_linkage();

// Whether a call to `symbol` from `site`, made while the library is running, comes from a callback
// of the program's rather than from the library, from us or from a profiling tool.
bool is_callback_site(Site site, const char* symbol);

}  // namespace mpisan
