#pragma once

namespace mpisan {

struct ThreadState {
  // Above 0 inside MPI and inside mpisan, and always in threads that MPI started. Only what
  // happens at depth 0 is the program's own doing.
  int depth = 0;
  bool calls_mpi = false;
  // The library is running a reduction callback, which may touch the operation's own buffers.
  bool in_reduction = false;
};

inline constinit thread_local ThreadState this_thread;

}  // namespace mpisan
