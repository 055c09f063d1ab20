#pragma once

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/one_sided/races.h"
#include "sanitizer/transfer/transfer.h"

// The wording of the findings about one-sided accesses.
namespace mpisan {

// "put", "load".
const char* name_of(Action action);

// `memory` is the target's own, and null at an origin. The touches' sites are this process's, or
// empty if they are unknown.
Finding describe(const Race& race, const Origin& window, const Buffer* memory);

// The "window" line of a report.
Note window_note(const Origin& window);

// Where an operation is aimed.
struct Aim {
  int rank = 0;
  Offset displacement = 0;
  Count count = 0;
  const Typemap* type = nullptr;
};

struct WindowExtent {
  Offset size = 0;
  Offset unit = 1;
};

Finding describe_overflow(const char* function, const Aim& aim, WindowExtent extent,
                          const Origin& window);

// For a dynamic window, whose target has attached only `attached`.
Finding describe_unattached(const char* function, const Aim& aim, Address first_bad,
                            std::span<const Range> attached, const Origin& window);

// The target datatype of an update holds `byte` twice.
Finding describe_repeat(const char* function, const Aim& aim, Offset byte);

}  // namespace mpisan
