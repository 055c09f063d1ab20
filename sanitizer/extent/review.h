#pragma once

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// Fills in Typemap::review for a new typemap whose parts have theirs.
void review_extent(Typemap& type);

// Whether the library has taken a vector's stride of -1 byte for no stride at all, as Open MPI
// does. It then moves the wrong bytes even for a single copy.
bool ignores_stride(const Typemap& type);

}  // namespace mpisan
