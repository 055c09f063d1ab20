#pragma once

#include <array>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

struct Loop {
  Count count;
  Offset stride;
};

// The regular outer levels of a region as nested loops around one cell, which is either a solid
// stretch of bytes or one copy of a typemap. Loops that continue one another are merged.
struct Lattice {
  static constexpr int capacity = 6;

  Address origin = 0;                  // Of the first cell.
  const Typemap* cell = nullptr;       // Null if the cell is solid.
  Offset length = 0;                   // Of a solid cell.
  const Primitive* element = nullptr;  // Of a solid cell, if all its elements have one type.
  int rank = 0;
  std::array<Loop, capacity> loops;  // Innermost first. Each has a count above one.

  // In packing order. The region, and `outer` copies of it, must hold data.
  static Lattice of(const Region& region, Grain grain, Loop outer = {1, 0});
  static Lattice solid(Range bytes);

  // The same bytes in another order: strides are made positive and ascending.
  void sort();

  // The span of a cell and its innermost `levels` loops, from the first cell's origin.
  Range span(int levels) const {
    Range span = cell != nullptr ? cell->true_span : Range{0, length};
    for (int level = 0; level < levels; ++level)
      span = repeated_span(span, loops[level].count, loops[level].stride);
    return span;
  }

 private:
  void merge_loops();
};

}  // namespace mpisan
