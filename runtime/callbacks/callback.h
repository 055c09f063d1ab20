#pragma once

#include <atomic>

#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// How the library will pass a callback its length and its datatype.
enum class Convention : std::uint8_t {
  c,            // int*, MPI_Datatype*
  large_count,  // MPI_Count*, MPI_Datatype*
  fortran,      // MPI_Fint*, MPI_Fint*
  cxx_binding,  // int, const MPI::Datatype&
  extra_state,  // MPI_Count, MPI_Datatype
};

// One function, as registered at one site. It lives for ever, since an operation may be freed
// while a reduction is still pending.
struct Callback {
  Address function = 0;
  Convention convention = Convention::c;
  Origin registered;

  std::atomic<const char*> last_reduction{""};
  std::atomic<Address> last_reduction_site{0};
  std::atomic<std::uint64_t> runs{0};
  std::atomic<Address> misaligned_site{0};  // The last whose misaligned operands were judged.
  std::atomic<Address> stray_site{0};       // One loop that is too long strays in several places.

  // For reports: the line of the function's own header.
  Site header() const { return {function + 1}; }
};

// One of the two vectors of a run.
struct Operand {
  const char* name = "";
  Region region{};
  Range span{};
  Range block{};  // On the heap, the allocation that holds it.

  // Where a stray access is taken to be meant for this vector.
  Range surroundings() const {
    constexpr Offset margin = 64;
    const Range core = block.empty() ? span : block;
    return {core.begin - margin, core.end + margin};
  }
};

}  // namespace mpisan
