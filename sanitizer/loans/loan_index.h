#pragma once

#include <array>
#include <bit>
#include <boost/intrusive/set.hpp>

#include "sanitizer/loans/loan.h"

namespace mpisan {

// Loans by their spans. Those of like length share a tree ordered by start, so that a search need
// look back only by that length: O(log n) for each length in use, without allocating.
class LoanIndex {
 public:
  bool empty() const { return classes_in_use_ == 0; }

  void add(Loan& loan) {
    const int size_class = class_of(loan);
    Tree& tree = trees_[size_class];
    // Loans tend to come in ascending order, and the hint then makes this O(1).
    tree.insert(tree.end(), loan);
    classes_in_use_ |= 1U << size_class;
  }

  void remove(Loan& loan) {
    const int size_class = class_of(loan);
    Tree& tree = trees_[size_class];
    tree.erase(tree.iterator_to(loan));
    if (tree.empty()) classes_in_use_ &= ~(1U << size_class);
  }

  void lengthen(Loan& loan, Address end) {
    const bool changes_class = loan.span.begin + (Offset{1} << (2 * class_of(loan))) < end;
    if (changes_class) remove(loan);
    loan.span.end = end;
    if (changes_class) add(loan);
  }

  // The first loan whose span overlaps `bytes` and that `accept` returns true for.
  template <class Predicate>
  Loan* find(Range bytes, const Predicate& accept) {
    for (unsigned classes = classes_in_use_; classes != 0; classes &= classes - 1) {
      const int size_class = std::countr_zero(classes);
      Tree& tree = trees_[size_class];
      const Address earliest = bytes.begin - (Offset{1} << (2 * size_class)) + 1;
      if (tree.begin()->span.begin >= bytes.end || tree.rbegin()->span.begin < earliest) continue;
      for (auto loan = tree.lower_bound(earliest);
           loan != tree.end() && loan->span.begin < bytes.end; ++loan) {
        if (loan->span.end > bytes.begin && accept(*loan)) return &*loan;
      }
    }
    return nullptr;
  }

 private:
  struct StartOf {
    using type = Address;  // NOLINT(readability-identifier-naming): Boost's name.
    Address operator()(const Loan& loan) const { return loan.span.begin; }
  };
  using Tree = boost::intrusive::multiset<Loan, boost::intrusive::key_of_value<StartOf>,
                                          boost::intrusive::constant_time_size<false>>;

  // Class k holds spans of up to 4^k bytes.
  static int class_of(const Loan& loan) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(loan.span.size() - 1)) + 1) /
           2;
  }

  std::array<Tree, 32> trees_;
  unsigned classes_in_use_ = 0;
};

}  // namespace mpisan
