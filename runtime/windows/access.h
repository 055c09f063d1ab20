#pragma once

#include <mpi.h>

#include "runtime/operations/operation.h"
#include "sanitizer/base/function_ref.h"
#include "sanitizer/one_sided/touch.h"

namespace mpisan {

// The arguments of a put, a get or an accumulate of any form.
struct RemoteAccess {
  MPI_Win window;
  int rank = 0;
  Offset displacement = 0;
  Count count = 0;
  MPI_Datatype datatype;

  const BufferArgument* sent = nullptr;
  const BufferArgument* fetched = nullptr;
  const BufferArgument* compared = nullptr;
  std::optional<MPI_Op> op{};
};

// `request` is empty but for the forms that have one.
int run_remote_access(Call& call, const RemoteAccess& access, std::optional<MPI_Request*> request,
                      FunctionRef<int()> forward);

}  // namespace mpisan
