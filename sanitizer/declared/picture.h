#pragma once

#include <string_view>

#include "sanitizer/declared/declared_array.h"
#include "sanitizer/report/finding.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// The declared layout above the datatype's, one column for each byte, with a caption that points
// at `focus`. Offsets count from `start`, and the picture begins there if `focus` is near enough.
//
//             0       8       16      24  28  32      40
//   memory    u-------v-------w-------n---u-------v-------
//   datatype  d-------d-------d-------i---....d-------d---
//                                             ^ caption
Note draw_layouts(const DeclaredArray& declared, const Region& region, Address start, Address focus,
                  std::string_view caption);

}  // namespace mpisan
