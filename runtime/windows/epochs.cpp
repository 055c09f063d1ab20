#include "runtime/windows/epochs.h"

#include <fmt/core.h>

#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {

bool report_violation(Call& call, const std::string& problem, std::vector<Note> notes) {
  const Caller& caller = call.caller();
  const bool goes_on = call.errors_return();
  if (goes_on && was_reported(Kind::epoch_violation, caller.frame.site)) return false;
  report({Kind::epoch_violation, goes_on ? Severity::error : Severity::fatal,
          fmt::format("{} {}", caller.function, problem), std::move(notes)},
         backtrace(caller.frame));
  return false;
}

Note call_note(const char* label, const Origin& origin) {
  return {label, origin.function, "", origin.site};
}

void report_false_assertion(const Asserted& call, const char* assertion, const std::string& fact,
                            Site site) {
  if (was_reported(Kind::epoch_violation, call.by.site)) return;
  report({Kind::epoch_violation,
          Severity::error,
          fmt::format("{} asserts {}, which is false", call.by.function, assertion),
          {{"cause", fact, "", site},
           {"fix", fmt::format("drop {}: the library may rely on it and lose data", assertion)}}},
         {call.by.site});
}

}  // namespace mpisan
