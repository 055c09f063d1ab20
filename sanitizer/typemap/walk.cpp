#include "sanitizer/typemap/walk.h"

#include <utility>

#include "sanitizer/typemap/lattice.h"

namespace mpisan {
namespace {

Region region_of(const Block& block, Address origin) {
  return {origin + block.displacement, block.length, block.child};
}

class RunWalker {
 public:
  RunWalker(Grain grain, FunctionRef<bool(const Run&)> visit) : grain_(grain), visit_(visit) {}

  bool walk(const Region& region, Loop outer = {1, 0}) {
    if (outer.count == 1 && is_one_piece(region)) return add(piece_of(region));
    const Lattice lattice = Lattice::of(region, grain_, outer);
    return walk_loops(lattice, lattice.rank, lattice.origin);
  }

  bool flush() {
    const Run run = std::exchange(held_, {});
    return run.length == 0 || visit_(run);
  }

 private:
  bool is_one_piece(const Region& region) const {
    return region.is_contiguous() && (grain_ == Grain::bytes || region.type->uniform != nullptr);
  }

  Run piece_of(const Region& region) const {
    return {region.origin + region.type->true_span.begin, region.size(), 0, 1,
            tag(region.type->uniform)};
  }

  const Primitive* tag(const Primitive* element) const {
    return grain_ == Grain::elements ? element : nullptr;
  }

  bool walk_loops(const Lattice& lattice, int levels, Address origin) {
    if (lattice.cell == nullptr && levels <= 1) {
      const Loop loop = levels == 1 ? lattice.loops[0] : Loop{1, 0};
      return add({origin, lattice.length, loop.stride, loop.count, tag(lattice.element)});
    }
    if (levels == 0) return walk_cell(*lattice.cell, origin);
    const Loop loop = lattice.loops[levels - 1];
    for (Count index = 0; index < loop.count; ++index)
      if (!walk_loops(lattice, levels - 1, origin + index * loop.stride)) return false;
    return true;
  }

  bool walk_cell(const Typemap& type, Address origin) {
    for (const Block& block : type.blocks)
      if (!block.empty() && !walk(region_of(block, origin), {type.repeats, type.stride}))
        return false;
    return true;
  }

  // A single piece is held back, in case the next one continues it.
  bool add(const Run& run) {
    if (run.repeats > 1) return flush() && visit_(run);
    if (held_.length != 0 && held_.begin + held_.length == run.begin &&
        held_.element == run.element) {
      held_.length += run.length;
      return true;
    }
    if (!flush()) return false;
    held_ = run;
    return true;
  }

  Grain grain_;
  FunctionRef<bool(const Run&)> visit_;
  Run held_;
};

struct PartWalker {
  FunctionRef<Verdict(const Part&)> visit;
  Count copy = 0;

  bool walk_copy(const Typemap& type, Address origin) const {
    for (Count repeat = 0; repeat < type.repeats; ++repeat)
      for (const Block& block : type.blocks)
        if (!block.empty() && !walk_block(block, origin + repeat * type.stride, type.is_explicit()))
          return false;
    return true;
  }

  bool walk_block(const Block& block, Address origin, bool is_explicit) const {
    const Region region = region_of(block, origin);
    const bool can_split = block.child->has_explicit_parts;
    if (is_explicit || !can_split) {
      const Verdict verdict = visit({region, block.span().shifted(origin), can_split, copy});
      if (verdict == Verdict::stop) return false;
      if (verdict == Verdict::accept || !can_split) return true;
    }
    for (Count index = 0; index < block.length; ++index)
      if (!walk_copy(*block.child, region.origin + index * block.child->bounds.extent))
        return false;
    return true;
  }
};

}  // namespace

bool for_each_run(const Region& region, Grain grain, FunctionRef<bool(const Run&)> visit) {
  if (region.count <= 0 || region.type->size == 0) return true;
  RunWalker walker{grain, visit};
  return walker.walk(region) && walker.flush();
}

void for_each_explicit_part(const Region& region, FunctionRef<Verdict(const Part&)> visit) {
  if (!region.type->has_explicit_parts) return;
  for (Count copy = 0; copy < region.count; ++copy) {
    const Address origin = region.origin + copy * region.type->bounds.extent;
    if (!PartWalker{visit, copy}.walk_copy(*region.type, origin)) return;
  }
}

}  // namespace mpisan
