// The standard's rules for conflicts, by brute force. It shares nothing with the sanitizer.

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "integration/one_sided/program.h"

namespace mpisan::testing {
namespace {

using Kind = Step::Kind;
using Clock = std::array<int, ranks>;

void join(Clock& clock, const Clock& other) {
  for (int rank = 0; rank < ranks; ++rank)
    clock.at(rank) = std::max(clock.at(rank), other.at(rank));
}

struct Access {
  int index;
  Step step;
  std::optional<Kind> lock;
  Clock begun;
  std::optional<std::pair<int, int>> ended{};  // A rank, and the time there.

  bool is_atomic() const { return step.kind >= Kind::sum; }
  bool reads_only() const {
    return step.kind == Kind::load || step.kind == Kind::get || step.kind == Kind::atomic_get;
  }
  bool precedes(const Access& other) const {
    return ended && other.begun.at(ended->first) >= ended->second;
  }

  // For each byte, where its element starts.
  std::map<int, int> bytes() const {
    std::map<int, int> starts;
    for (int block = 0; block < step.blocks; ++block) {
      for (int byte = 0; byte < step.length * step.element_size; ++byte) {
        const int at = step.offset + block * step.stride * step.element_size + byte;
        starts[at] = at - byte % step.element_size;
      }
    }
    return starts;
  }
};

bool conflict(const Access& first, const Access& second) {
  if (first.step.peer != second.step.peer || (first.reads_only() && second.reads_only()))
    return false;
  const bool is_one_origin = first.step.rank == second.step.rank;
  if (!is_one_origin && first.lock && second.lock &&
      (first.lock == Kind::lock_exclusive || second.lock == Kind::lock_exclusive)) {
    return false;
  }
  const bool may_be_atomic = first.is_atomic() && second.is_atomic() &&
                             first.step.element_size == second.step.element_size &&
                             (is_one_origin || first.step.kind == second.step.kind ||
                              first.reads_only() || second.reads_only());
  const std::map<int, int> others = second.bytes();
  for (const auto& [byte, start] : first.bytes()) {
    if (others.contains(byte) && !(may_be_atomic && others.at(byte) == start)) return true;
  }
  return false;
}

class Execution {
 public:
  std::vector<Access> accesses;

  void take(int index, const Step& step) {
    for (int rank = 0; rank < ranks; ++rank) ++clocks_.at(rank).at(rank);
    const auto is_own = [&](const Access& each) { return each.step.rank == step.rank; };
    const auto is_to_peer = [&](const Access& each) {
      return is_own(each) && each.step.peer == step.peer;
    };
    switch (step.kind) {
      case Kind::fence:
        end_at_origins();
        return meet();
      case Kind::barrier:
        return meet();
      case Kind::lock_all:
        is_all_locked_ = true;
        return;
      case Kind::unlock_all:
        is_all_locked_ = false;
        return end_at_origins();
      case Kind::message:
        return join(clocks_.at(step.peer), clocks_.at(step.rank));
      case Kind::lock_shared:
      case Kind::lock_exclusive:
        lock_ = step.kind;
        return;
      case Kind::unlock:
        lock_.reset();
        [[fallthrough]];
      case Kind::flush:
        return end_at(step.rank, is_to_peer);
      case Kind::flush_local:
        return end_at(step.rank,
                      [&](const Access& each) { return is_to_peer(each) && each.reads_only(); });
      case Kind::post:
        posts_.at(step.rank) = clocks_.at(step.rank);
        return;
      case Kind::start:
        return;
      case Kind::complete:
        completes_.at(step.rank) = clocks_.at(step.rank);
        return end_at(step.rank,
                      [&](const Access& each) { return is_own(each) && each.reads_only(); });
      case Kind::wait:
        for (int origin = 0; origin < ranks; ++origin) {
          if ((step.peer >> origin & 1) != 0) join(clocks_.at(step.rank), completes_.at(origin));
        }
        return end_at(step.rank, [&](const Access& each) { return each.step.peer == step.rank; });
      default:
        return begin(index, step);
    }
  }

 private:
  void begin(int index, const Step& step) {
    Access access{index, step, is_all_locked_ ? Kind::lock_shared : lock_, clocks_.at(step.rank)};
    if (step.is_local()) {
      access.ended = {step.rank, access.begun.at(step.rank)};
    } else {
      join(access.begun, posts_.at(step.peer));
    }
    accesses.push_back(access);
  }

  template <class Predicate>
  void end_at(int rank, const Predicate& is_ended) {
    for (Access& access : accesses) {
      if (!access.ended && is_ended(access)) access.ended = {rank, clocks_.at(rank).at(rank)};
    }
  }

  void end_at_origins() {
    for (int rank = 0; rank < ranks; ++rank)
      end_at(rank, [&](const Access& each) { return each.step.rank == rank; });
  }

  void meet() {
    for (const Clock& clock : clocks_) join(clocks_[0], clock);
    clocks_.fill(clocks_[0]);
  }

  std::array<Clock, ranks> clocks_{};
  std::array<Clock, ranks> posts_{};
  std::array<Clock, ranks> completes_{};
  std::optional<Kind> lock_;
  bool is_all_locked_ = false;
};

}  // namespace

std::set<int> racing_steps(const Program& program, bool with_local_accesses) {
  Execution execution;
  for (int index = 0; index < std::ssize(program.steps); ++index)
    execution.take(index, program.steps[index]);
  if (!with_local_accesses)
    std::erase_if(execution.accesses, [](const Access& each) { return each.step.is_local(); });
  std::set<int> racing;
  for (const Access& first : execution.accesses) {
    for (const Access& second : execution.accesses) {
      if (&first != &second && conflict(first, second) && !first.precedes(second) &&
          !second.precedes(first))
        racing.insert(first.index);
    }
  }
  return racing;
}

}  // namespace mpisan::testing
