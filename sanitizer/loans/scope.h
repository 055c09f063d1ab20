#pragma once

#include "sanitizer/loans/loan.h"

// Whether a lent stack variable still exists.
namespace mpisan {

// The activation whose frame holds `variable`, among the callers of `frame`.
OwningFrame owning_frame(Address variable, const Frame& frame);

// The function that owned the variable has returned. False in doubt, and in other threads.
bool has_left_frame(const Loan& loan, const Frame& frame);

// The shadow says that the variable's block has ended.
bool has_left_block(const Loan& loan);

void report_out_of_scope(const LoanTerms& terms, Site noticed_at);

}  // namespace mpisan
