#pragma once

#include <vector>

#include "sanitizer/report/finding.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// Why a datatype leaves a buffer of `room` bytes, if its own numbers show it: a stride or
// displacement that has wrapped, or that is in bytes where elements are meant. Otherwise empty.
std::vector<Note> slip_in_constructor(const Typemap& type, Offset room);

}  // namespace mpisan
