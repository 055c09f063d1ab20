#include "sanitizer/one_sided/races.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace mpisan {
namespace {

struct Piece {
  Range bytes;
  const Touch* touch = nullptr;
  Count index = 0;
};

// Of the pieces in one manner, only the one that reaches furthest can matter to those that are
// still to come, and the runner-up from another rank. So a thousand ranks that accumulate into
// one counter cost a thousand steps rather than a million.
struct Leaders {
  Piece best;
  Piece other_rank{};

  bool stand_for(const Piece& piece) const {
    const Manner& manner = piece.touch->manner;
    return manner.key() == best.touch->manner.key() &&
           (!manner.is_atomic() ||
            (piece.bytes.begin - best.bytes.begin) % manner.element_size == 0);
  }

  void add(const Piece& piece) {
    const bool is_other_rank = piece.touch->origin != best.touch->origin;
    if (piece.bytes.end > best.bytes.end) {
      if (is_other_rank) other_rank = best;
      best = piece;
    } else if (is_other_rank &&
               (other_rank.touch == nullptr || piece.bytes.end > other_rank.bytes.end)) {
      other_rank = piece;
    }
  }
};

class Sweep {
 public:
  Sweep(Viewpoint viewpoint, FunctionRef<void(const Race&)> found)
      : viewpoint_(viewpoint), found_(found) {}

  // `touches` are sorted, and their spans hang together.
  void run(std::span<const Touch> touches) {
    leaders_.clear();
    for (const Touch& touch : touches) {
      visit_waiting_before(touch.begin);
      visit({touch.piece(0), &touch, 0});
    }
    visit_waiting_before(INT64_MAX);
  }

 private:
  static bool is_later(const Piece& first, const Piece& second) {
    return first.bytes.begin > second.bytes.begin;
  }

  void visit_waiting_before(Offset limit) {
    while (!waiting_.empty() && waiting_.front().bytes.begin < limit) {
      std::pop_heap(waiting_.begin(), waiting_.end(), is_later);
      const Piece piece = waiting_.back();
      waiting_.pop_back();
      visit(piece);
    }
  }

  void visit(const Piece& piece) {
    const auto is_past = [&](const Leaders& each) {
      return each.best.bytes.end <= piece.bytes.begin;
    };
    leaders_.erase(std::remove_if(leaders_.begin(), leaders_.end(), is_past), leaders_.end());
    bool is_represented = false;
    for (Leaders& leaders : leaders_) {
      const bool is_same_rank =
          viewpoint_ == Viewpoint::target && leaders.best.touch->origin == piece.touch->origin;
      compare(is_same_rank ? leaders.other_rank : leaders.best, piece);
      if (!leaders.stand_for(piece)) continue;
      leaders.add(piece);
      is_represented = true;
    }
    if (!is_represented) leaders_.push_back({piece});
    if (const Count next = piece.index + 1; next < piece.touch->repeats) {
      waiting_.push_back({piece.touch->piece(next), piece.touch, next});
      std::push_heap(waiting_.begin(), waiting_.end(), is_later);
    }
  }

  void compare(const Piece& first, const Piece& second) const {
    if (!first.bytes.overlaps(second.bytes)) return;
    const auto judge = viewpoint_ == Viewpoint::origin ? clash_at_origin : clash_at_target;
    const Clash clash =
        judge(first.touch->manner, second.touch->manner, second.bytes.begin - first.bytes.begin);
    if (clash != Clash::none)
      found_({*first.touch, *second.touch, first.bytes.intersection(second.bytes), clash});
  }

  Viewpoint viewpoint_;
  FunctionRef<void(const Race&)> found_;
  boost::container::small_vector<Leaders, 8> leaders_;
  boost::container::small_vector<Piece, 16> waiting_;  // A heap of each strided touch's next piece.
};

bool may_race(std::span<const Touch> touches, Viewpoint viewpoint) {
  const auto updates = [](const Touch& touch) { return touch.manner.updates(); };
  const auto is_other_rank = [&](const Touch& touch) { return touch.origin != touches[0].origin; };
  return touches.size() > 1 && std::any_of(touches.begin(), touches.end(), updates) &&
         (viewpoint == Viewpoint::origin ||
          std::any_of(touches.begin(), touches.end(), is_other_rank));
}

}  // namespace

void find_races(std::span<Touch> touches, Viewpoint viewpoint,
                FunctionRef<void(const Race&)> found) {
  if (!may_race(touches, viewpoint)) return;
  std::sort(touches.begin(), touches.end(),
            [](const Touch& first, const Touch& second) { return first.begin < second.begin; });
  Sweep sweep(viewpoint, found);
  for (auto first = touches.begin(); first != touches.end();) {
    auto last = first + 1;
    for (Offset reach = first->span().end; last != touches.end() && last->begin < reach; ++last)
      reach = std::max(reach, last->span().end);
    if (may_race({first, last}, viewpoint)) sweep.run({first, last});
    first = last;
  }
}

void find_races_amid_messages(std::span<const Touch> touches, MessageOrder order,
                              FunctionRef<void(const Race&)> found) {
  // The latest first, since what follows from those follows from earlier ones too.
  std::map<std::uint64_t, std::vector<Touch>, std::greater<>> by_position;
  for (const Touch& touch : touches) {
    if (may_lead_by_message(touch.manner)) by_position[touch.position].push_back(touch);
  }
  for (auto& [position, unordered] : by_position) {
    order.follow(unordered.front().origin, position);
    for (const Touch& touch : touches) {
      if (may_follow_by_message(touch.manner) && !order.has_reached(touch.origin, touch.position))
        unordered.emplace_back(touch).manner.heard = Contact::none;
    }
    find_races(unordered, Viewpoint::target, found);
    std::vector<Touch>().swap(unordered);
  }
}

}  // namespace mpisan
