#pragma once

#include "runtime/windows/window.h"
#include "sanitizer/one_sided/signatures.h"

// The slow checks and the reports on where an operation is aimed, apart from its common path.
namespace mpisan {

// Always false.
[[gnu::cold]] bool report_no_epoch(Call& call, const Window& window, int rank);

[[gnu::cold]] void report_overflow(const Caller& caller, const Window& window, const Aim& aim);

void check_signature(const Caller& caller, const Side& source, const Side& destination);

// These two report if the answer is no. `region` is the target's.
bool is_attached(const Caller& caller, Window& window, const Aim& aim, const Region& region);
bool holds_bytes_once(const Caller& caller, const Aim& aim, const Region& region);

}  // namespace mpisan
