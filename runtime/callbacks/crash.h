#pragma once

#include <vector>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/site.h"

// Turns a segmentation fault inside a callback into a value. All other signals go to the handler
// that was there before.
namespace mpisan {

struct Crash {
  int signal = 0;
  Address address = 0;  // 0 also where the processor does not say, as for a misaligned SIMD load.
  // A register, or the address, is near what the first bytes of a vector would be as a pointer.
  bool follows_data = false;
  std::vector<Site> stack;
};

// Installs the handlers, once.
void catch_crashes();

// Runs `code`, which works on the vectors that start at `first` and `second`. If it crashes, it is
// abandoned and `explain` is called, after which the signal takes its course.
void run_catching_crashes(FunctionRef<void()> code, Address first, Address second,
                          FunctionRef<void(const Crash&)> explain);

}  // namespace mpisan
