#pragma once

#include <array>
#include <span>
#include <vector>

#include "sanitizer/one_sided/touch.h"

// Records of accesses. Regular patterns merge into one record, and past its capacity a log drops
// what is new: that can hide a race, but never make one.
namespace mpisan {

// Accesses that one rank has pending at one target. Any two of them may race.
class PendingTouches {
 public:
  static constexpr std::size_t capacity = 1 << 20;

  // Adds the first `size` bytes of `region`, in packing order, each in the manner of `pattern`.
  void add(const Region& region, Offset size, const Touch& pattern) {
    const Typemap& type = *region.type;
    if (type.uniform == nullptr || !region.is_contiguous()) return add_runs(region, size, pattern);
    Touch touch = pattern;
    touch.begin = region.origin + type.true_span.begin;
    touch.length = size;
    touch.manner.set_element(*type.uniform);
    if (touches.empty() || !touches.back().is_like(touch) || !touches.back().append(touch))
      return add(touch);
    touches.back().position = touch.position;
  }

  std::vector<Touch> touches;
  bool has_dropped = false;

 private:
  void add(Touch touch);
  void add_runs(Region region, Offset size, Touch pattern);
};

// One rank's completed accesses to one window in this phase, by what it has told since.
class CompletedTouches {
 public:
  static constexpr std::size_t capacity = 4096;  // For each strength of contact.

  // `told` is what the rank had told when they completed.
  void add(std::span<const Touch> touches, const Moment::Counts& told);

  // Appends them all to `out`, and starts afresh. False if some were dropped.
  bool hand_over(const Moment::Counts& told, std::vector<Touch>& out);

 private:
  struct Log {
    std::vector<Touch> touches;
    bool is_full = false;

    void add(const Touch& touch);
    void compact();
  };

  void advance(const Moment::Counts& told);

  std::array<Log, 3> by_told_;
  Moment::Counts told_;
  bool has_dropped_ = false;
};

}  // namespace mpisan
