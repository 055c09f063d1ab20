#pragma once

#include <mpi.h>
#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// This process's part in the job.
struct Job {
  enum class Phase : std::uint8_t { before_init, running, finalized };

  std::atomic<Phase> phase{Phase::before_init};
  std::atomic<int> open_sessions{0};
  Origin initialized_by;
  Origin finalized_by;
  pid_t process = 0;  // A forked child is not part of the job.
  pthread_t main_thread{};
  int thread_level = MPI_THREAD_MULTIPLE;
  int rank = 0;
  int size = 1;
  int largest_tag = INT32_MAX;
  // Our own copy of the world, which the program's messages never meet. Valid while `has_peers`.
  MPI_Comm peers{};
  MPI_Comm window_peers{};  // Another, for what windows exchange.
  bool has_peers = false;
  MPI_Errhandler fatal_stand_in{};  // See peers/fatal_errors.h.

  bool counts_calls = false;
  std::atomic<std::int64_t> calls_checked{0};
};

inline constinit Job job;

}  // namespace mpisan
