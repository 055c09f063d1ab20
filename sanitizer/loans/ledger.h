#pragma once

#include <array>

#include "sanitizer/base/lock.h"
#include "sanitizer/base/pool.h"
#include "sanitizer/loans/loan_index.h"

namespace mpisan {

// All live loans. Findings are worded and reported outside its lock, from copies of the terms.
struct Ledger {
  using Use = LoanTerms::Use;

  Lock lock;
  Pool<Loan> pool;
  std::array<LoanIndex, 3> by_use;  // Apart, so that many sends of one buffer never meet.

  LoanIndex& index(Use use) { return by_use[static_cast<std::size_t>(use)]; }

  template <class Predicate>
  Loan* find(std::initializer_list<Use> uses, Range bytes, const Predicate& accept) {
    for (const Use use : uses) {
      if (Loan* loan = index(use).find(bytes, accept)) return loan;
    }
    return nullptr;
  }

  void withdraw(Loan& loan, bool is_live) {
    if (loan.is_void) return;
    loan.is_void = true;
    index(loan.terms.use).remove(loan);
    if (loan.is_tagged) shadow().untag(loan.terms.region, loan.access(), loan.tag.get(), is_live);
  }
};

// Built by start_loans(), which may run before any initialiser would.
inline constinit Ledger* ledger = nullptr;

// Withdraws each loan that overlaps `bytes` and that `is_gone`, and gives one's terms: a
// receive's, if there is one.
template <class Predicate>
std::optional<LoanTerms> withdraw_gone(Range bytes, const Predicate& is_gone) {
  using Use = LoanTerms::Use;
  const Guard guard(ledger->lock);
  std::optional<LoanTerms> terms;
  while (Loan* loan = ledger->find({Use::read, Use::kept, Use::written}, bytes, is_gone)) {
    terms = loan->terms;
    ledger->withdraw(*loan, false);
  }
  return terms;
}

}  // namespace mpisan
