#pragma once

#include <optional>

#include "sanitizer/report/finding.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// One end of an operation's data.
struct Side {
  const char* name;  // "origin", "target" or "result".
  Region region;
};

// Empty if what `source` holds fits `destination`, as a message must fit its receive.
std::optional<Finding> find_signature_mismatch(const char* function, const Side& source,
                                               const Side& destination);

}  // namespace mpisan
