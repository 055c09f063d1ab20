#include "sanitizer/typemap/walk.h"

#include <algorithm>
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

  [[gnu::noinline]] bool walk(const Region& region, Loop outer = {1, 0}) {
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
    for (const Block& block : type.blocks) {
      if (block.empty()) continue;
      const Region part = region_of(block, origin);
      const bool goes_on = type.repeats == 1 && is_one_piece(part)
                               ? add(piece_of(part))
                               : walk(part, {type.repeats, type.stride});
      if (!goes_on) return false;
    }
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

class PartWalker {
 public:
  explicit PartWalker(FunctionRef<Verdict(const Part&)> visit) : visit_(visit) {}

  bool offer(const Region& region, Range span) {
    const bool can_split = region.type->has_explicit_parts;
    const Verdict verdict = visit_({region, span, can_split});
    if (verdict == Verdict::stop) return false;
    return verdict == Verdict::accept || !can_split || split(region.type, region.origin, span);
  }

 private:
  // Shared subtrees can hold exponentially many parts.
  static constexpr Count budget = 1 << 20;

  bool split(const Typemap* type, Address origin, Range span) {
    while (!type->is_explicit()) {
      const Block& first = *std::find_if(type->blocks.begin(), type->blocks.end(),
                                         [](const Block& block) { return !block.empty(); });
      origin += first.displacement;
      type = first.child;
    }
    const Address lowest_origin = span.begin - type->true_span.begin;
    const Address highest_origin = span.end - type->true_span.end;
    longest_list_ = std::max(longest_list_, std::ssize(type->blocks));
    for (const Block& block : type->blocks) {
      if (++offered_ > budget + longest_list_) return false;
      if (block.empty()) continue;
      const Range within = block.span();
      if (!offer(region_of(block, origin),
                 {lowest_origin + within.begin, highest_origin + within.end}))
        return false;
    }
    return true;
  }

  FunctionRef<Verdict(const Part&)> visit_;
  Count offered_ = 0;
  Count longest_list_ = 0;
};

}  // namespace

bool for_each_run(const Region& region, Grain grain, FunctionRef<bool(const Run&)> visit) {
  if (region.count <= 0 || region.type->size == 0) return true;
  if (grain == Grain::bytes && region.is_contiguous())
    return visit({region.origin + region.type->true_span.begin, region.size()});
  RunWalker walker{grain, visit};
  return walker.walk(region) && walker.flush();
}

void for_each_explicit_part(const Region& region, FunctionRef<Verdict(const Part&)> visit) {
  const Block whole{region.origin, region.count, region.type};
  if (!whole.empty()) PartWalker{visit}.offer(region, whole.span());
}

}  // namespace mpisan
