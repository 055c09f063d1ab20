#include "runtime/peers/waiting.h"

#include <unistd.h>

#include "runtime/peers/deadlock.h"

namespace mpisan::peers {

void Stall::withdraw() { deadlock::withdraw(); }

Outcome Stall::tick() {
  // Most waits are over long before any rank could ask about them.
  constexpr Seconds before_declaring = 0.001;
  const Seconds time = now();
  if (begin_ == 0) begin_ = time;
  if (blockage_.kind != Blockage::Kind::imposed) tests_until_tick_ = time - begin_ < 50e-6 ? 32 : 4;
  if (!is_declared_ && time - begin_ > before_declaring)
    is_declared_ = deadlock::declare(blockage_, begin_);
  // MPI_Finalize may wait for hours, and the libraries leave the processor to others meanwhile.
  if (blockage_.kind == Blockage::Kind::final && time - begin_ > 0.01) usleep(500);
  channel::poll();
  if (is_declared_ && deadlock::investigate(time)) return Outcome::released;
  const bool is_late = blockage_.kind == Blockage::Kind::imposed &&
                       time - begin_ > blockage_.patience * channel::slowness;
  return is_late ? Outcome::timed_out : Outcome::done;
}

void poll_now_and_then() {
  constexpr unsigned tests_per_poll = 16;
  static constinit thread_local unsigned tests = 0;
  if (++tests % tests_per_poll == 0) channel::poll();
}

}  // namespace mpisan::peers
