#include "sanitizer/typemap/lattice.h"

#include <algorithm>

namespace mpisan {
namespace {

// Whether `outer` takes up where `inner` leaves off; `inner` then becomes both.
bool absorb(Loop& inner, Loop outer) {
  Offset reach = 0;
  Count count = 0;
  if (__builtin_mul_overflow(inner.count, inner.stride, &reach) || reach != outer.stride ||
      __builtin_mul_overflow(inner.count, outer.count, &count))
    return false;
  inner.count = count;
  return true;
}

}  // namespace

Lattice Lattice::of(const Region& region, Grain grain, Loop outer) {
  Lattice lattice;
  lattice.origin = region.origin;
  const auto nest = [&](Loop loop) {
    if (loop.count > 1) lattice.loops[lattice.rank++] = loop;
  };
  const auto is_solid = [&](const Typemap& type) {
    return type.dense && (grain == Grain::bytes || type.uniform != nullptr);
  };

  const Typemap* type = region.type;
  nest(outer);
  nest({region.count, type->bounds.extent});
  while (!is_solid(*type) && type->shape == Typemap::Shape::strided &&
         lattice.rank + 2 <= capacity) {
    const Block& block = type->blocks.front();
    nest({type->repeats, type->stride});
    nest({block.length, block.child->bounds.extent});
    lattice.origin += block.displacement;
    type = block.child;
  }
  if (is_solid(*type)) {
    lattice.origin += type->true_span.begin;
    lattice.length = type->size;
    lattice.element = type->uniform;
  } else {
    lattice.cell = type;
  }
  std::reverse(lattice.loops.begin(), lattice.loops.begin() + lattice.rank);
  lattice.merge_loops();
  return lattice;
}

Lattice Lattice::solid(Range bytes) {
  Lattice lattice;
  lattice.origin = bytes.begin;
  lattice.length = bytes.size();
  return lattice;
}

void Lattice::sort() {
  bool changed = false;
  for (int level = 0; level < rank; ++level) {
    Loop& loop = loops[level];
    if (loop.stride < 0) {
      origin += (loop.count - 1) * loop.stride;
      loop.stride = -loop.stride;
      changed = true;
    }
    for (int at = level; at > 0 && loops[at].stride < loops[at - 1].stride; --at) {
      std::swap(loops[at], loops[at - 1]);
      changed = true;
    }
  }
  if (changed) merge_loops();
}

void Lattice::merge_loops() {
  int kept = 0;
  for (int level = 0; level < rank; ++level) {
    const Loop loop = loops[level];
    if (kept == 0 && cell == nullptr && loop.stride == length)
      length *= loop.count;
    else if (kept == 0 || !absorb(loops[kept - 1], loop))
      loops[kept++] = loop;
  }
  rank = kept;
}

}  // namespace mpisan
