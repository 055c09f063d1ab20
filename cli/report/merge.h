#pragma once

#include <string>
#include <vector>

#include "sanitizer/report/rank_set.h"
#include "sanitizer/report/record.h"

namespace mpisan {

struct MergedFinding {
  Record record;  // As the lowest rank had it.
  RankSet ranks;
};

struct JobFindings {
  std::vector<MergedFinding> findings;  // Errors first.
  std::vector<std::string> notices;     // What could not be read.

  std::size_t errors() const;
  // "2 errors and 1 warning", or "no findings".
  std::string tally() const;
};

// Reads findings files, and folders of them. Memory follows the number of different findings.
// Throws for a path that is not there, a newer format, or too many different findings.
JobFindings merge_findings(const std::vector<std::string>& paths);

}  // namespace mpisan
