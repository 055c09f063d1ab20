#pragma once

#include <string>
#include <vector>

namespace mpisan {

// Ranks as sorted runs, so that a finding on every rank of a large job takes a few bytes.
class RankSet {
 public:
  struct Run {
    int first;
    int last;
  };

  RankSet() = default;
  explicit RankSet(int rank) { insert(rank); }

  // A negative rank, that of a process before MPI_Init, is left out.
  void insert(int rank);
  const std::vector<Run>& runs() const { return runs_; }

  // "rank 3", "ranks 0-511,600", or "rank ?" when empty. A ragged list is cut short.
  std::string text() const;

 private:
  std::vector<Run> runs_;
};

}  // namespace mpisan
