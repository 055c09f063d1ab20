#pragma once

#include "runtime/datatypes/construction.h"
#include "sanitizer/base/function_ref.h"

namespace mpisan {

// The state of the datatype `handle` that the library has made from these arguments.
// `old_type(n)` gives member n of a struct, and the old type of all else for n = 0.
DatatypeState mirror_datatype(MPI_Datatype handle, const Construction& construction,
                              FunctionRef<const DatatypeState&(Count)> old_type, Site site);

Bounds reported_bounds(MPI_Datatype handle);
Offset reported_size(MPI_Datatype handle);

}  // namespace mpisan
