#pragma once

#include <string>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// The datatype as it was built, on one line of bounded length: "MPI_INT", or
// "struct{3 x MPI_DOUBLE @0, MPI_INT @24}".
std::string to_text(const Typemap& type);

}  // namespace mpisan
