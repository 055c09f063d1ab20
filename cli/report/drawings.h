#pragma once

#include <string>

#include "sanitizer/report/finding.h"

namespace mpisan {

// Inline SVG for the HTML report, styled by report.css. Empty if there is nothing to draw.
std::string byte_map_svg(const ByteMap& map);
std::string wait_graph_svg(const std::vector<Wait>& waits);

}  // namespace mpisan
