#include "runtime/windows/synchronization.h"

#include <fmt/core.h>

namespace mpisan {

bool object_to_rank(Call& call, const Window& window, int rank, const char* argument) {
  return call.object(out_of_range(argument, rank, 0, window.size - 1, "MPI_PROC_NULL"));
}

bool check_assertions(Call& call, int assertions) {
  constexpr int known = MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                        MPI_MODE_NOSUCCEED;
  return (assertions & ~known) == 0 ||
         call.object(tolerated(other_objection(
             fmt::format("is given the assertion {}, which MPI does not define", assertions),
             "pass 0, or MPI_MODE_ constants joined by a bitwise or")));
}

bool check_no_access_epoch(Call& call, const Epochs& epochs) {
  const Origin* open = epochs.open_access();
  if (open == nullptr) return true;
  if (open == &epochs.fenced_operation) {
    return report_violation(call, "is called while operations await their closing fence",
                            {call_note("pending", *open), {"fix", "call MPI_Win_fence first"}});
  }
  const char* closer = epochs.lock_all ? "MPI_Win_unlock_all"
                       : epochs.start  ? "MPI_Win_complete"
                                       : "MPI_Win_unlock";
  return report_violation(
      call, "is called while an access epoch is still open",
      {call_note("opened", *open), {"fix", fmt::format("call {} first", closer)}});
}

bool check_no_exposure_epoch(Call& call, const Epochs& epochs) {
  return !epochs.post || report_violation(call, "is called while an exposure epoch is still open",
                                          {call_note("opened", epochs.post.by),
                                           {"fix", "call MPI_Win_wait first"}});
}

bool report_unopened(Call& call, const Epochs& epochs, const std::string& opener) {
  std::vector<Note> notes;
  if (const Origin* open = epochs.open_access()) notes.push_back(call_note("open", *open));
  if (epochs.last_closed_by.site) notes.push_back(call_note("last closed", epochs.last_closed_by));
  notes.push_back({"fix", "open the epoch first, and close it once, by the call that matches"});
  return report_violation(call, fmt::format("is called without {}", opener), std::move(notes));
}

}  // namespace mpisan
