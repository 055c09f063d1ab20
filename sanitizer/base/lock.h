#pragma once

#include <sched.h>

#include <atomic>

namespace mpisan {

// Whether the program has started threads of its own. It never goes back to false.
inline std::atomic<bool> program_has_threads{false};

// Guards a short critical section, and costs nothing until the program has a second thread.
// Not recursive. Waiters spin, so only reports and first look-ups may block under it.
class Lock {
 public:
  void lock() {
    if (program_has_threads.load(std::memory_order_relaxed)) [[unlikely]]
      acquire();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void acquire() {
    while (held_.exchange(true, std::memory_order_acquire)) sched_yield();
  }

  std::atomic<bool> held_{false};
};

// Holds a Lock for a scope, without the compile time of <mutex>.
class Guard {
 public:
  explicit Guard(Lock& lock) : lock_(lock) { lock_.lock(); }
  ~Guard() { lock_.unlock(); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

 private:
  Lock& lock_;
};

}  // namespace mpisan
