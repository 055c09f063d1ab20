#pragma once

#include <vector>

#include "sanitizer/report/finding.h"
#include "sanitizer/report/record.h"

namespace mpisan {

// Turns the sites into source lines, and keeps the user's frames as far as main. Slow.
Record resolve(const Finding& finding, const std::vector<Site>& stack);

}  // namespace mpisan
