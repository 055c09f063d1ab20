#pragma once

namespace mpisan {

// Whether report_leaks() would find an error now.
bool has_unfinished_requests();

// After MPI_Finalize: reports requests that were never completed and ends their loans, and reports
// handles that were never freed.
void report_leaks();

}  // namespace mpisan
