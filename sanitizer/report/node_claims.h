#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/report/record.h"

namespace mpisan {

// Lets one of a node's ranks print a finding that many have. MPI cannot carry this, since the
// others may be anywhere in their work. The first rank to bind an abstract socket named after the
// finding prints it, and later ones leave their rank in its queue. The kernel drops such a name
// with its process, so nothing is left behind; and whenever in doubt, a rank prints.
class NodeClaims {
 public:
  // Calls `print` unless another rank has already printed this finding.
  void print_once(const Record& record, FunctionRef<void()> print);

  // A line for each finding of ours that other ranks have had too, since the last call.
  std::string collect_others() const;

 private:
  struct Claim {
    int socket;
    int rank;
    std::string summary;
  };
  std::vector<Claim> claims_;
};

}  // namespace mpisan
