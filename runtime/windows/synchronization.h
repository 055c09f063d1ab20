#pragma once

#include "runtime/windows/window.h"

// The calls that open and close epochs. Each takes the leading arguments of its MPI function.
namespace mpisan {

struct WindowCall {
  Call& call;
  Window& window;
  Forward forward;  // Makes the library's call.
};

namespace active_target {

int fence(WindowCall& sync, int assertions);
int post(WindowCall& sync, MPI_Group group, int assertions);
int start(WindowCall& sync, MPI_Group group, int assertions);
int complete(WindowCall& sync);
int wait(WindowCall& sync);
int test(WindowCall& sync, MPI_Win handle, int* flag);

}  // namespace active_target

namespace passive_target {

int lock(WindowCall& sync, int type, int rank, int assertions);
int unlock(WindowCall& sync, int rank);
int lock_all(WindowCall& sync, int assertions);
int unlock_all(WindowCall& sync);
int flush(WindowCall& sync, int rank);
int flush_all(WindowCall& sync);
int flush_local(WindowCall& sync, int rank);
int flush_local_all(WindowCall& sync);
int sync_memory(WindowCall& sync);

}  // namespace passive_target

[[gnu::cold]] bool object_to_rank(Call& call, const Window& window, int rank, const char* argument);

// Whether `rank` is one of the window's, or MPI_PROC_NULL.
inline bool check_rank(Call& call, const Window& window, int rank, const char* argument) {
  return (rank >= 0 && rank < window.size) || rank == MPI_PROC_NULL ||
         object_to_rank(call, window, rank, argument);
}

// Whether they are all MPI_MODE_ constants of windows.
bool check_assertions(Call& call, int assertions);

// Whether no access epoch is open. The window's lock is held.
bool check_no_access_epoch(Call& call, const Epochs& epochs);
bool check_no_exposure_epoch(Call& call, const Epochs& epochs);

// For a call that closes an epoch which `opener` has not opened. Always false.
bool report_unopened(Call& call, const Epochs& epochs, const std::string& opener);

}  // namespace mpisan
