#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sanitizer/base/files.h"
#include "sanitizer/base/site.h"
#include "sanitizer/report/finding.h"

namespace mpisan {

// Prints a finding whole, once for each kind and site. `stack` begins at that site. After a fatal
// finding, or any error under halt_on_error, it ends the job and does not return, unless the user
// has suppressed the finding or switched its kind off.
void report(const Finding& finding, const std::vector<Site>& stack);

// Whether report() has had this kind at this site. It neither locks nor allocates, so a check
// can ask before it spends time on words.
bool was_reported(Kind kind, Site site);

// A line that is no finding, such as what goes unchecked: printed from that verbosity up.
void inform(int verbosity, std::string_view message);

struct FindingCounts {
  std::int64_t errors = 0;
  std::int64_t warnings = 0;
};
FindingCounts finding_counts();

// Prints what was held back for the end of the process: the other ranks that had our findings.
void finish_reporting();

// Ends all ranks with the status for errors, once the launcher has had time to read the reports.
[[noreturn]] void end_job();

// What only the MPI layer knows. `ender` may return, and the process then exits.
void set_reporting_rank(int rank);
void set_job_size(int ranks);
void set_job_ender(void (*ender)(int status));

}  // namespace mpisan
