#pragma once

#include <mpi.h>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

struct Envelope {
  int peer = MPI_PROC_NULL;
  int tag = 0;
};

// One direction of a point-to-point operation.
struct Route {
  int peer = MPI_PROC_NULL;
  int tag = 0;
  Region data{};  // Without a type if the datatype cannot be mirrored.
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
};

enum class SendMode : std::uint8_t { standard, synchronous, ready, buffered };

}  // namespace mpisan
