#pragma once

#include <optional>

#include "sanitizer/typemap/lattice.h"

namespace mpisan {

// Looks for a byte that two sorted lattices share, within a budget of steps.
class Intersector {
 public:
  // About a millisecond of work.
  static constexpr Count full_budget = 1 << 16;

  // The first `levels` loops of a lattice, moved to `origin`.
  struct View {
    const Lattice* lattice;
    int levels;
    Address origin;

    static View of(const Lattice& lattice) { return {&lattice, lattice.rank, lattice.origin}; }
    Range span() const { return lattice->span(levels).shifted(origin); }
  };

  explicit Intersector(Count budget) : budget_(budget) {}

  std::optional<Address> shared_byte(View first, View second);

  void grant(Count steps) { budget_ += steps; }
  bool is_exhausted() const { return budget_ <= 0; }

 private:
  std::optional<Address> with_equal_strides(View first, View second);
  std::optional<Address> split_loop(View split, View other);
  std::optional<Address> split_cell(View split, View other);

  Count budget_;
};

// The bytes of `outer` copies of a region, as a sorted lattice.
Lattice sorted_lattice(const Region& region, Loop outer = {1, 0});

}  // namespace mpisan
