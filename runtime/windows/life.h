#pragma once

#include <mpi.h>

#include <memory>
#include <vector>

#include "runtime/call/call.h"
#include "runtime/windows/flavor.h"
#include "sanitizer/base/function_ref.h"

// Making and freeing windows, and attaching memory to them.
namespace mpisan {

struct Window;
struct WindowCall;

struct WindowArguments {
  Flavor flavor = Flavor::created;
  void* base = nullptr;  // Where the library allocates, the place for its address.
  Offset size = 0;
  Offset unit = 1;
  MPI_Info info;
  MPI_Comm comm;
  MPI_Win* handle = nullptr;
};

int create_window(Call& call, const WindowArguments& arguments, FunctionRef<int()> forward);
int free_window(Call& call, MPI_Win* handle, FunctionRef<int()> forward);

int attach(WindowCall& attaching, MPI_Win handle, void* base, MPI_Aint size);
int detach(WindowCall& detaching, MPI_Win handle, const void* base);

// The windows that have exactly the ranks of `comm`, and that each of those is sure to list too,
// in the same order.
std::vector<std::shared_ptr<Window>> windows_of(MPI_Comm comm);

// At MPI_Finalize: stops watching the windows that were never freed. It does not call MPI.
void abandon_windows();

}  // namespace mpisan
