#pragma once

#include "sanitizer/debuginfo/scope.h"

namespace mpisan {

// Optimisers leave some pointers, and most of Fortran's local allocatables, without a location.
// This is the one that the scope's MPI call is given, if the source shows that no other argument
// can be a buffer on the heap that the debug information does not show. Otherwise null.
const Local* lost_buffer_of(const Scope& scope);

}  // namespace mpisan
