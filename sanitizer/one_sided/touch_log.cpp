#include "sanitizer/one_sided/touch_log.h"

#include <algorithm>
#include <tuple>

#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

// Takes in a piece that follows on directly, or at the same stride.
bool extend(Touch& last, const Touch& next) {
  if (last.append(next)) return true;
  if (next.repeats != 1 || next.length != last.length) return false;
  const Offset distance = next.begin - last.begin;
  if (last.repeats == 1 && distance > last.length) last.stride = distance;
  if (distance <= last.length || distance != last.repeats * last.stride) return false;
  ++last.repeats;
  return true;
}

// Takes in a touch that overlaps, where it does not matter that there were two.
bool absorb(Touch& last, const Touch& next) {
  const Offset distance = next.begin - last.begin;
  if (last.repeats != 1 || next.repeats != 1) {
    return distance == 0 && last.length == next.length && next.repeats <= last.repeats &&
           (next.repeats == 1 || next.stride == last.stride);
  }
  if (distance < 0 || distance > last.length || distance % last.manner.element_size != 0)
    return false;
  last.length = std::max(last.length, distance + next.length);
  return true;
}

// Makes one touch of two that are alike, if their pieces allow it.
bool merge(Touch& last, const Touch& next, bool may_overlap) {
  if (!extend(last, next) && !(may_overlap && absorb(last, next))) return false;
  last.position = last.manner.is_local() ? std::min(last.position, next.position)
                                         : std::max(last.position, next.position);
  return true;
}

// Ascending, and with pieces that meet made one.
Touch normalized(Touch touch) {
  if (touch.stride < 0) {
    touch.begin += (touch.repeats - 1) * touch.stride;
    touch.stride = -touch.stride;
  }
  if (touch.stride <= touch.length) {
    touch.length = touch.span().size();
    touch.repeats = 1;
  }
  return touch;
}

}  // namespace

void PendingTouches::add(Touch touch) {
  const bool may_repeat = touch.manner.is_atomic() || !touch.manner.updates();
  if (!touches.empty() && touches.back().is_like(touch) &&
      merge(touches.back(), touch, may_repeat)) {
    return;
  }
  if (touches.size() < capacity) {
    touches.push_back(touch);
  } else {
    has_dropped = true;
  }
}

void PendingTouches::add_runs(Region region, Offset size, Touch pattern) {
  for_each_run(region, Grain::elements, [&](const Run& run) {
    const auto add_pieces = [&](Count first, Count pieces, Offset length) {
      if (pieces == 0 || length == 0) return;
      pattern.begin = run.piece(first).begin;
      pattern.length = length;
      pattern.stride = run.stride;
      pattern.repeats = pieces;
      add(normalized(pattern));
      size -= pieces * length;
    };
    pattern.manner.set_element(*run.element);
    const Count whole = std::min(run.repeats, size / run.length);
    add_pieces(0, whole, run.length);
    if (whole < run.repeats) add_pieces(whole, 1, size);
    return size > 0 && !has_dropped;
  });
}

void CompletedTouches::Log::compact() {
  std::sort(touches.begin(), touches.end(), [](const Touch& a, const Touch& b) {
    return std::tuple(a.site.return_address, a.manner.key(), a.begin) <
           std::tuple(b.site.return_address, b.manner.key(), b.begin);
  });
  auto last = touches.begin();
  for (auto next = last + 1; next != touches.end(); ++next) {
    if (!last->is_like(*next) || !merge(*last, *next, true)) *++last = *next;
  }
  touches.erase(last + 1, touches.end());
  is_full = touches.size() > capacity / 2;
}

void CompletedTouches::Log::add(const Touch& touch) {
  // A loop's body often has several accesses, each with a regular pattern of its own.
  constexpr std::ptrdiff_t reach = 8;
  const auto oldest = touches.rbegin() + std::min(reach, std::ssize(touches));
  const auto alike = std::find_if(touches.rbegin(), oldest,
                                  [&](const Touch& each) { return each.is_like(touch); });
  if (is_full || (alike != oldest && merge(*alike, touch, true))) return;
  touches.push_back(touch);
  if (touches.size() == capacity) compact();
}

void CompletedTouches::advance(const Moment::Counts& told) {
  const auto level = static_cast<std::size_t>(told.since(std::exchange(told_, told)));
  for (Log& weaker : std::span(by_told_).first(level)) {
    for (const Touch& touch : weaker.touches) by_told_[level].add(touch);
    weaker.touches.clear();
    has_dropped_ |= std::exchange(weaker.is_full, false);
  }
}

void CompletedTouches::add(std::span<const Touch> touches, const Moment::Counts& told) {
  advance(told);
  for (const Touch& touch : touches) by_told_.front().add(touch);
}

bool CompletedTouches::hand_over(const Moment::Counts& told, std::vector<Touch>& out) {
  advance(told);
  for (std::size_t level = 0; level < by_told_.size(); ++level) {
    for (Touch touch : by_told_[level].touches) {
      touch.manner.told = static_cast<Contact>(level);
      out.push_back(touch);
    }
    by_told_[level].touches.clear();
    has_dropped_ |= std::exchange(by_told_[level].is_full, false);
  }
  return !std::exchange(has_dropped_, false);
}

}  // namespace mpisan
