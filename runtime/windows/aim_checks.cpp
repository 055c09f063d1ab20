#include "runtime/windows/aim_checks.h"

#include <fmt/core.h>

#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/overlap.h"

namespace mpisan {

bool report_no_epoch(Call& call, const Window& window, int rank) {
  const Epochs& epochs = window.epochs;
  std::vector<Note> notes{window_note(window.made)};
  if (const Origin* open = epochs.open_access()) {
    notes.push_back(
        {"cause", fmt::format("the epoch is for other ranks: {}", open->function), "", open->site});
  } else if (epochs.last_closed_by.site) {
    notes.push_back(call_note("last closed", epochs.last_closed_by));
  }
  notes.push_back({"fix",
                   "first call MPI_Win_fence without MPI_MODE_NOSUCCEED, or MPI_Win_lock or "
                   "MPI_Win_start for that rank"});
  return report_violation(call, fmt::format("is called outside any access epoch for rank {}", rank),
                          notes);
}

void report_overflow(const Caller& caller, const Window& window, const Aim& aim) {
  report(describe_overflow(caller.function, aim, *window.extent_of(aim.rank), window.made),
         backtrace(caller.frame));
}

void check_signature(const Caller& caller, const Side& source, const Side& destination) {
  if (!span_of(source.region) || !span_of(destination.region) ||
      was_reported(Kind::signature_mismatch, caller.frame.site)) {
    return;
  }
  if (const auto finding = find_signature_mismatch(caller.function, source, destination))
    report(*finding, backtrace(caller.frame));
}

bool is_attached(const Caller& caller, Window& window, const Aim& aim, const Region& region) {
  if (window.attachments == nullptr) return true;
  const Guard guard(window.lock);
  const std::optional<Address> bad = window.attachments->first_unattached(aim.rank, region);
  if (!bad) return true;
  report(describe_unattached(caller.function, aim, *bad, window.attachments->last_known(aim.rank),
                             window.made),
         backtrace(caller.frame));
  return false;
}

bool holds_bytes_once(const Caller& caller, const Aim& aim, const Region& region) {
  if (was_reported(Kind::buffer_overlap, caller.frame.site)) return true;
  const std::optional<Address> byte = repeated_byte(region);
  if (byte) report(describe_repeat(caller.function, aim, *byte), backtrace(caller.frame));
  return !byte;
}

}  // namespace mpisan
