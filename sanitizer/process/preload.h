#pragma once

namespace mpisan {

// Lists what the mpisan command has added to LD_PRELOAD.
inline constexpr const char* preloaded_variable = "MPISAN_PRELOADED";

// Takes those out again, once this process has proved to be the MPI program: the commands that it
// starts must run as they would have, and not under ASan's leak check or with our MPI library.
void stop_preloading_children();

}  // namespace mpisan
