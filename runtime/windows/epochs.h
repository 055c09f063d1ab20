#pragma once

#include <string>
#include <vector>

#include "runtime/call/call.h"
#include "sanitizer/one_sided/touch.h"

// Which epochs a rank has open on a window, and the findings about their misuse.
namespace mpisan {

// A call that has opened an epoch, or none.
struct Asserted {
  Origin by;
  int assertions = 0;

  explicit operator bool() const { return static_cast<bool>(by.site); }
};

struct Epochs {
  // A fence opens an epoch only if operations follow, so any other epoch may follow it instead.
  Asserted fence;
  Origin fenced_operation;  // The first that is pending since.

  Asserted start;
  std::vector<int> started;  // Ascending.
  Asserted post;
  std::vector<int> posted;
  bool post_spans_phases = false;

  Asserted lock_all;
  int locks = 0;
  Origin last_lock;

  Origin last_closed_by;
  bool has_synchronized = false;

  bool is_passive() const { return lock_all || locks > 0; }

  // The call that opened the access epoch that is open now, of any kind.
  const Origin* open_access() const {
    if (lock_all) return &lock_all.by;
    if (locks > 0) return &last_lock;
    if (start) return &start.by;
    return fenced_operation.site ? &fenced_operation : nullptr;
  }
};

// `problem` follows the function's name. It ends the job unless the window's errors return.
// Always false.
[[gnu::cold]] bool report_violation(Call& call, const std::string& problem,
                                    std::vector<Note> notes);

// "open: MPI_Win_lock at app.c:12".
Note call_note(const char* label, const Origin& origin);

// `fact` contradicts the assertion, and happened at `site` if that is known.
[[gnu::cold]] void report_false_assertion(const Asserted& call, const char* assertion,
                                          const std::string& fact, Site site);

}  // namespace mpisan
