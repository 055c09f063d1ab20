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

int run_remote_access(Call& call, const RemoteAccess& access, FunctionRef<int()> forward);
int run_requested_access(Call& call, const RemoteAccess& access, MPI_Request* handle,
                         FunctionRef<int()> forward);

}  // namespace mpisan
