#pragma once

#include "sanitizer/loans/loan.h"
#include "sanitizer/report/finding.h"

// The wording of the findings about loans. `frame` is where to look for the buffer's variable.
namespace mpisan {

struct AccessToLoan {
  LoanTerms loan;
  TaggedAccess access;
};
Finding describe(const AccessToLoan& found, const Frame& frame);

// Seen only by its checksum, when `completer` ends the loan.
struct ChangedLoan {
  LoanTerms loan;
  const char* completer;
};
Finding describe(const ChangedLoan& found, const Frame& frame);

struct FreedLoan {
  LoanTerms loan;
  Range block;
  bool is_kept_alive;  // We ignore the free, so the library can go on.
  Site freed_at;
};
Finding describe(const FreedLoan& found, const Frame& frame);

struct LoanOutOfScope {
  LoanTerms loan;
  Site noticed_at;
};
Finding describe(const LoanOutOfScope& found);

struct OverlapWithLoan {
  LoanTerms loan;
  Address byte;
};
Finding describe(const OverlapWithLoan& found, const Transfer& transfer, const Caller& caller);

}  // namespace mpisan
