#pragma once

#include <mpi.h>

#include <memory>

#include "runtime/call/call.h"

namespace mpisan {

struct Window;

// The state is null for a window that was made unseen, which then goes unchecked.
struct Windows : HandleClass<Windows, MPI_Win, std::shared_ptr<Window>> {
  static constexpr const char* noun = "window";
  static constexpr const char* null_name = "MPI_WIN_NULL";
  static MPI_Win null() { return MPI_WIN_NULL; }
};

// Checks the handle, and lets the window's handler decide on the call's errors.
inline Window* find_window(Call& call, MPI_Win handle) {
  const auto* entry = call.handle<Windows>(handle);
  if (entry == nullptr) return nullptr;
  const auto errors_return = [](std::uint64_t key) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    PMPI_Win_get_errhandler(handle_from_key<MPI_Win>(key), &handler);
    return returns_errors(handler);
  };
  call.set_errors_return(errors_return, key_of(handle));
  return entry->state.get();
}

}  // namespace mpisan
