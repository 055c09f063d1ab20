#pragma once

#include "sanitizer/shadow/shadow.h"

namespace mpisan {

// Each starts its back end if the process runs under its tool, and is null otherwise.
Shadow* start_asan_shadow();
Shadow* start_memcheck_shadow();

// Makes shadow() the back end of the tool that the process runs under. Call it once, early.
inline void choose_shadow() {
  Shadow* chosen = start_asan_shadow();
  if (chosen == nullptr) chosen = start_memcheck_shadow();
  if (chosen != nullptr) detail::active_shadow = chosen;
}

}  // namespace mpisan
