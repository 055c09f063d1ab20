#pragma once

namespace mpisan {

// Whether a request, a matched message or a window is still open.
bool has_unfinished_work();

// After MPI_Finalize: reports requests that were never completed and ends their loans, and reports
// handles that were never freed.
void report_leaks();

}  // namespace mpisan
