#pragma once

#include "sanitizer/report/finding.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// The datatype, the transfer's own or a part of it, whose disputed extent decides where the
// transfer's data lies. Null for nearly every transfer.
inline const Typemap* disputed_datatype(const Transfer& transfer) {
  const Typemap& type = *transfer.region.type;
  if (type.review.disputed_part != nullptr) return type.review.disputed_part;
  const bool steps = transfer.region.count > 1 || transfer.steps_by_extent;
  return type.review.is_disputed && steps ? &type : nullptr;
}

// nonportable-extent or library-extent. It is cheap, so that was_reported() can be asked first.
Kind kind_of_dispute(const Typemap& disputed);

// The caller adds the notes on the buffer and on the transfer's own datatype.
Finding describe_dispute(const Transfer& transfer, const Typemap& disputed);

}  // namespace mpisan
