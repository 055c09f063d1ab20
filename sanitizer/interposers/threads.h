#pragma once

#include <atomic>

namespace mpisan {

// The threads that the program has started, and that have not ended.
inline std::atomic<int> live_program_threads{0};

}  // namespace mpisan
