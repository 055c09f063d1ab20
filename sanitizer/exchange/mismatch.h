#pragma once

#include <optional>
#include <string>

#include "sanitizer/exchange/description.h"
#include "sanitizer/report/finding.h"

// The findings that set two ranks' calls side by side.
namespace mpisan {

// One rank's part in a transfer.
struct Party {
  int rank;
  const Description& call;
  Count count;

  Offset bytes() const { return count * call.size; }
};

std::optional<Finding> check_signatures(const Party& sender, const Party& receiver, int tag);

// Without a sender if that is not known.
Finding truncation(const Party* sender, const Party& receiver, int source, int tag, bool is_fatal);

Finding never_received(const Party& sender, int receiver, int tag, Count messages);

// What else the ranks of a collective must agree on.
struct Terms {
  static constexpr int none = -1;

  int root = none;
  int is_in_place = none;

  bool operator==(const Terms&) const = default;
};

// Whether two descriptions are of one function, be it in its large-count form.
bool is_same_function(std::string_view left, std::string_view right);

// The function, root, operation and MPI_IN_PLACE. `position` counts the communicator's
// collectives from 0.
std::optional<Finding> check_terms(const Party& here, Terms own, const Party& there, Terms theirs,
                                   std::uint64_t position);

// The amount and signature of a block of a collective.
std::optional<Finding> check_blocks(const Party& here, const Party& there);

}  // namespace mpisan
