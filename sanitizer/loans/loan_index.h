#pragma once

#include <array>
#include <bit>
#include <boost/intrusive/set.hpp>
#include <vector>

#include "sanitizer/loans/loan.h"

namespace mpisan {

// Loans by their spans. Those of like length share a tree ordered by start, so that a search need
// look back only by that length: O(log n) for each length in use. They are sorted only once a
// search falls among many of them, which it never does in a loop that steps through an array.
class LoanIndex {
 public:
  void add(Loan& loan) {
    hull_ = hull_.empty() ? loan.span : hull_.hull(loan.span);
    loan.unsorted_at = static_cast<std::int32_t>(unsorted_.size());
    unsorted_.push_back(&loan);
  }

  void remove(Loan& loan) {
    if (loan.unsorted_at == sorted) {
      remove_sorted(loan);
    } else {
      (unsorted_[loan.unsorted_at] = unsorted_.back())->unsorted_at = loan.unsorted_at;
      unsorted_.pop_back();
    }
    if (unsorted_.empty() && classes_in_use_ == 0) hull_ = {};
  }

  void lengthen(Loan& loan, Address end) {
    remove(loan);
    loan.span.end = end;
    add(loan);
  }

  bool may_overlap(Range bytes) const { return bytes.begin < hull_.end && hull_.begin < bytes.end; }

  // A loan whose span overlaps `bytes` and that `accept` returns true for.
  template <class Predicate>
  Loan* find(Range bytes, const Predicate& accept) {
    if (!may_overlap(bytes)) return nullptr;
    if (unsorted_.size() > most_scanned) sort();
    for (Loan* loan : unsorted_) {
      if (loan->span.overlaps(bytes) && accept(*loan)) return loan;
    }
    for (unsigned classes = classes_in_use_; classes != 0; classes &= classes - 1) {
      const int size_class = std::countr_zero(classes);
      Tree& tree = trees_[size_class];
      const Address earliest = bytes.begin - (Offset{1} << (2 * size_class)) + 1;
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

  static constexpr std::size_t most_scanned = 16;
  static constexpr std::int32_t sorted = -1;

  // Class k holds spans of up to 4^k bytes.
  static int class_of(const Loan& loan) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(loan.span.size() - 1)) + 1) /
           2;
  }

  [[gnu::noinline]] void sort() {
    for (Loan* loan : unsorted_) {
      loan->unsorted_at = sorted;
      Tree& tree = trees_[class_of(*loan)];
      tree.insert(tree.end(), *loan);
      classes_in_use_ |= 1U << class_of(*loan);
    }
    unsorted_.clear();
  }

  [[gnu::noinline]] void remove_sorted(Loan& loan) {
    Tree& tree = trees_[class_of(loan)];
    tree.erase(tree.iterator_to(loan));
    if (tree.empty()) classes_in_use_ &= ~(1U << class_of(loan));
  }

  Range hull_;  // Of all loans since the index was last empty.
  std::vector<Loan*> unsorted_;
  unsigned classes_in_use_ = 0;
  std::array<Tree, 32> trees_;
};

}  // namespace mpisan
