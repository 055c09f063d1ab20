#pragma once

namespace mpisan {

// Whether a profiling tool stands between mpisan and the library's point-to-point functions. It
// must then see each call as the program made it.
bool has_profiler_below();

}  // namespace mpisan
