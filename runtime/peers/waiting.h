#pragma once

#include "runtime/peers/needs.h"

// The one wait loop. A rank that blocked inside the library could not answer its peers, so it
// tests instead, and between tests reads their notes and looks for a deadlock.
namespace mpisan::peers {

enum class Outcome : std::uint8_t { done, timed_out, released };

// The slow part of a wait.
class Stall {
 public:
  explicit Stall(const Blockage& blockage) : blockage_(blockage) {}
  ~Stall() {
    if (is_declared_) withdraw();
  }
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;

  // Other than `done` if an imposed wait is to end now.
  Outcome tick();
  // A tick takes as long as several tests, which matters only while the wait is short.
  unsigned tests_until_tick() const { return tests_until_tick_; }

 private:
  void withdraw();

  const Blockage& blockage_;
  Seconds begin_ = 0;
  unsigned tests_until_tick_ = 1;
  bool is_declared_ = false;
};

template <class Test>
Outcome wait_until(const Blockage& blockage, const Test& is_done) {
  // A short message is on its way for less than this.
  constexpr unsigned quiet_tests = 48;
  Stall stall(blockage);
  for (unsigned left = blockage.kind == Blockage::Kind::imposed ? 1 : quiet_tests; !is_done();) {
    if (--left > 0) continue;
    if (const Outcome outcome = stall.tick(); outcome != Outcome::done) return outcome;
    left = stall.tests_until_tick();
  }
  return Outcome::done;
}

// For a program that waits by testing or probing in a loop of its own.
void poll_now_and_then();

}  // namespace mpisan::peers
