#pragma once

#include "sanitizer/base/immortal.h"
#include "sanitizer/loans/loans.h"

namespace mpisan {

// The space for buffered sends, from MPI_Buffer_attach to its detach or to MPI_Finalize.
struct AttachedBuffer {
  Loans loan;
  Origin attached_by;
  Offset size = 0;
  // MPI 4.1 lets communicators and sessions have buffers too, and any of them grow by itself.
  bool may_have_other = false;
};

inline AttachedBuffer& attached_buffer() {
  static Immortal<AttachedBuffer> buffer;
  return *buffer;
}

}  // namespace mpisan
