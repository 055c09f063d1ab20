#pragma once

#include <mpi.h>

#include <array>
#include <optional>
#include <span>
#include <unordered_map>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// What each rank has attached to a dynamic window. Attaching is a local call, so each rank keeps
// its list in a small window of ours, which an origin reads when its own copy does not suffice.
// The caller serialises its use.
class Attachments {
 public:
  static constexpr std::size_t capacity = 512;  // A rank that has ever had more goes unchecked.

  // Both are collective.
  Attachments(MPI_Comm comm, int rank);
  void close();

  void attach(Range bytes);
  void detach(Address begin);

  // A byte of `region` that `rank` has not attached.
  std::optional<Address> first_unattached(int rank, const Region& region);
  std::span<const Range> last_known(int rank) { return known_[rank]; }

  // Other ranks may have detached something since.
  void forget() { known_.clear(); }

 private:
  void publish(std::size_t slot, Range bytes);
  void refresh(int rank);

  int rank_;
  MPI_Win list_window_ = MPI_WIN_NULL;
  Range* published_ = nullptr;
  std::array<Range, capacity> own_{};  // An entry never moves, since a reader could miss it then.
  std::unordered_map<int, std::vector<Range>> known_;  // Ascending, with neighbours joined.
};

}  // namespace mpisan
