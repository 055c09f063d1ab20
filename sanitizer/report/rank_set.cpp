#include "sanitizer/report/rank_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace mpisan {

void RankSet::insert(int rank) {
  if (rank < 0) return;
  // The first run that holds the rank, touches it or lies above it.
  const auto run = std::partition_point(runs_.begin(), runs_.end(),
                                        [&](const Run& below) { return below.last < rank - 1; });
  if (run == runs_.end() || run->first - 1 > rank) {
    runs_.insert(run, {rank, rank});
    return;
  }
  run->first = std::min(run->first, rank);
  run->last = std::max(run->last, rank);
  if (const auto next = run + 1; next != runs_.end() && next->first - 1 == run->last) {
    run->last = next->last;
    runs_.erase(next);
  }
}

std::string RankSet::text() const {
  if (runs_.empty()) return "rank ?";
  constexpr std::size_t most_runs = 8;
  std::string list;
  std::int64_t left_out = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const auto [first, last] = runs_[i];
    if (i >= most_runs) {
      left_out += std::int64_t{last} - first + 1;
      continue;
    }
    list += fmt::format("{}{}", i == 0 ? "" : ",", first);
    if (last != first) list += fmt::format("-{}", last);
  }
  if (left_out > 0) list += fmt::format(" and {} more", left_out);
  return (runs_.front().first == runs_.back().last ? "rank " : "ranks ") + list;
}

}  // namespace mpisan
