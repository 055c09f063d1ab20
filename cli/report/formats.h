#pragma once

#include <string>

#include "cli/report/merge.h"

// The documents that `mpisan report --format` writes for other programs to read.
namespace mpisan {

std::string json_document(const JobFindings& job);
std::string sarif_document(const JobFindings& job);
std::string junit_document(const JobFindings& job);
std::string html_document(const JobFindings& job);

}  // namespace mpisan
