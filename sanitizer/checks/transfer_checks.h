#pragma once

#include <span>

#include "sanitizer/transfer/transfer.h"

// Runs the memory checks on what a call does, and reports what they find.
namespace mpisan {

// Bounds, declared type, extent, alignment, definedness, and overlap with itself and with loans.
// Sets the transfer's `placement`.
void check_transfer(Transfer& transfer, const Caller& caller);

// The same for an argument that is no data, such as an array of counts.
Transfer check_argument(const Region& region, Access access, const char* argument,
                        const Caller& caller);
// Whether a precedent spares a flag or a status that check.
bool is_proven_result(Address begin, Offset size, const char* argument, const Caller& caller);

// Bytes that one call writes must not be used by it in any other way. The transfers have been
// through check_transfer().
void check_overlap_within_call(std::span<Transfer> transfers, const Caller& caller);

}  // namespace mpisan
