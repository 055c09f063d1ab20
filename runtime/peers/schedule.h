#pragma once

#include <bit>

namespace mpisan::peers {

// Recursive doubling among any number of ranks. Those past the largest power of two each exchange
// with a partner below it in the first step, and hear the result from it in the last.
class Schedule {
 public:
  static constexpr int nobody = -1;

  Schedule() = default;
  Schedule(int index, int size)
      : index_(index), size_(size), core_(static_cast<int>(std::bit_floor(unsigned(size)))) {}

  int last_step() const { return std::countr_zero(unsigned(core_)) + 1; }
  bool is_extra() const { return index_ >= core_; }

  int tells(int step) const { return step == last_step() && is_extra() ? nobody : partner(step); }
  int hears(int step) const { return step == last_step() && !is_extra() ? nobody : partner(step); }

 private:
  int partner(int step) const {
    if (step == 0 || step == last_step()) return (index_ ^ core_) < size_ ? index_ ^ core_ : nobody;
    return is_extra() ? nobody : index_ ^ (1 << (step - 1));
  }

  int index_ = 0;
  int size_ = 1;
  int core_ = 1;
};

}  // namespace mpisan::peers
