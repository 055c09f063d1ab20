#pragma once

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// Works out all that follows from a new typemap's shape, blocks and children, in one pass over
// its blocks. False if something overflows 64 bits.
bool summarize(Typemap& type);

}  // namespace mpisan
