#pragma once

#include <string>
#include <vector>

namespace mpisan {

struct ReportRequest {
  std::vector<std::string> paths;
  std::string format = "text";
  std::string output;  // Empty for standard output.
  std::string suppressions;
};

std::vector<std::string> report_formats();

// `mpisan report`. Returns its exit status.
int write_report(const ReportRequest& request);

}  // namespace mpisan
