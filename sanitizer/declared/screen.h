#pragma once

#include <optional>

#include "sanitizer/declared/leeway.h"
#include "sanitizer/transfer/transfer.h"

// The quick part of the declared checks: two look-ups in what earlier calls have found.
namespace mpisan {

struct DeclaredVerdict {
  // The stack or global object that the transfer starts in and that its span leaves. Explicit
  // displacements may do so legally: that is for the bounds check to decide.
  std::optional<Range> outgrown_object;
  // The types disagree, so check_declaration() is worth its time.
  bool is_suspect = false;
  // Transfers within this get the same verdict, while the stack pointer and the witnesses stay.
  Leeway leeway;
  Witnesses witnesses;
};

// The byte whose variable a transfer is held against: pass it to find_variable(), with the heap
// block that holds it. It is the lowest byte of the first copy's data.
inline Address anchor_of(const Transfer& transfer) {
  return transfer.region.origin + transfer.region.type->true_span.begin;
}

// Once it has seen a site and its variable, this neither locks nor allocates.
// `heap_block` is the block that holds the transfer's anchor, if one does.
DeclaredVerdict screen_declaration(const Transfer& transfer, const Caller& caller,
                                   const std::optional<Range>& heap_block);

}  // namespace mpisan
