#pragma once

#include <mpi.h>

#include "runtime/call/call.h"
#include "sanitizer/base/function_ref.h"

namespace mpisan {

int run_barrier_of_windows(Call& call, MPI_Comm comm, FunctionRef<int()> barrier);

// Wraps MPI_Barrier's form. A barrier of all of a window's ranks orders all that has completed
// before it, so the window's records are judged and dropped there.
template <class Form>
struct EndsWindowPhases {
  static int run(Call& call, auto* next, MPI_Comm comm) {
    return run_barrier_of_windows(call, comm, [&] { return Form::run(call, next, comm); });
  }
};

}  // namespace mpisan
