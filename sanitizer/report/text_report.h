#pragma once

#include <string>

#include "sanitizer/report/rank_set.h"
#include "sanitizer/report/record.h"

namespace mpisan {

// A whole report, from its first line to its SUMMARY.
std::string text_report(const Record& record, const RankSet& ranks, bool colored = false);

// The option `color`, then NO_COLOR, then whether the descriptor is a terminal.
bool wants_color(std::string_view setting, int descriptor);

}  // namespace mpisan
