#pragma once

namespace mpisan {

// Above 0, the program has asked that this thread's findings be dropped.
inline constinit thread_local int reporting_pauses = 0;

}  // namespace mpisan
