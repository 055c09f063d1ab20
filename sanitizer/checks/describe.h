#pragma once

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/checks/bounds.h"
#include "sanitizer/report/finding.h"

// The wording of the findings about a single call's buffers.
namespace mpisan {

// buffer-overflow or invalid-buffer.
Finding describe(const BoundsFault& found, const Transfer& transfer, const Caller& caller);

struct MisalignedElement {
  Element element;
};
Finding describe(const MisalignedElement& found, const Transfer& transfer, const Caller& caller);

struct UndefinedElement {
  Element element;
};
Finding describe(const UndefinedElement& found, const Transfer& transfer, const Caller& caller);

// A byte that one call both writes through `transfer` and uses through `other`, which may be the
// same transfer.
struct OverlapInCall {
  Address byte;
  const Transfer* other;
};
Finding describe(const OverlapInCall& found, const Transfer& transfer, const Caller& caller);

// Puts the "buffer" and "datatype" lines in front of a finding's own notes.
Finding with_subject(Finding finding, const Buffer& buffer, const Transfer& transfer);

}  // namespace mpisan
