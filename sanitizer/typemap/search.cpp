// The searches of walk.h. Each is a quick test of whether some part of a region holds a match;
// bisecting with it, level by level, leads to the first match without ever turning back.

#include "sanitizer/typemap/intersect.h"
#include "sanitizer/typemap/overlap.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

// Is there a match in `outer` copies of the region?
using Test = FunctionRef<bool(const Region&, Loop outer)>;

constexpr Loop once{1, 0};

Range span_of(const Region& region, Loop outer) {
  const Range span = Block{region.origin, region.count, region.type}.span();
  return repeated_span(span, outer.count, outer.stride);
}

// The first of `count` things that holds a match, given that one does.
Count bisect(Count count, FunctionRef<bool(Count)> prefix_matches) {
  Count without = 0;
  Count with = count;
  while (with - without > 1) {
    const Count middle = without + (with - without) / 2;
    (prefix_matches(middle) ? with : without) = middle;
  }
  return without;
}

// Narrows a region that holds a match to its first copy that does, and returns that copy's index.
Count narrow_to_copy(Region& region, Test test) {
  const Count copy = bisect(region.count, [&](Count count) {
    return test({region.origin, count, region.type}, once);
  });
  region = {region.origin + copy * region.type->bounds.extent, 1, region.type};
  return copy;
}

// Narrows one copy of a derived type to its first block that holds a match.
bool narrow_to_block(Region& region, Test test, Element& element) {
  const Typemap& type = *region.type;
  for (const Block& block : type.blocks) {
    if (block.empty()) continue;
    const Region part{region.origin + block.displacement, block.length, block.child};
    const Count elements = block.length * block.child->elements;
    if (type.shape == Typemap::Shape::listed && !test(part, once)) {
      element.ordinal += elements;
      continue;
    }
    const Count repeat = bisect(type.repeats, [&](Count count) {
      return test(part, {count, type.stride});
    });
    element.ordinal += repeat * elements;
    if (type.recipe.combiner == Combiner::structure && !element.member)
      element.member = &block - type.blocks.data();
    region = {part.origin + repeat * type.stride, part.count, part.type};
    return true;
  }
  return false;
}

// The region as a whole is known to hold a match.
std::optional<Element> first_match(Region region, Test test) {
  Element element;
  element.copy = narrow_to_copy(region, test);
  while (region.type->shape != Typemap::Shape::primitive) {
    if (!narrow_to_block(region, test, element)) return std::nullopt;
    const Count copy = narrow_to_copy(region, test);
    element.ordinal += copy * region.type->elements;
  }
  if (!test(region, once)) return std::nullopt;  // A test on the way ran out of budget.
  element.bytes = Range::sized(region.origin, region.type->size);
  element.type = &region.type->primitive;
  return element;
}

template <class Callable>
std::optional<Element> search(const Region& region, const Callable& test) {
  if (region.count <= 0 || region.type->size == 0 || !test(region, once)) return std::nullopt;
  return first_match(region, test);
}

}  // namespace

std::optional<Element> first_element_touching(const Region& region, Range bytes) {
  if (!touches(region, bytes)) return std::nullopt;
  const Lattice solid = Lattice::solid(bytes.intersection(span_of(region, once)));
  return first_match(region, [&](const Region& part, Loop outer) {
    if (!span_of(part, outer).overlaps(bytes)) return false;
    const Lattice lattice = sorted_lattice(part, outer);
    return Intersector{Intersector::full_budget}
        .shared_byte(Intersector::View::of(lattice), Intersector::View::of(solid))
        .has_value();
  });
}

std::optional<Element> first_element_outside(const Region& region, Range allowed) {
  return search(region, [&](const Region& part, Loop outer) {
    return !allowed.contains(span_of(part, outer));
  });
}

std::optional<Element> first_misaligned_element(const Region& region) {
  return search(region, [](const Region& part, Loop outer) {
    const Alignment& alignment = part.type->alignment;
    return !alignment.holds_at(part.origin) ||
           (part.count > 1 && !alignment.survives(part.type->bounds.extent)) ||
           (outer.count > 1 && !alignment.survives(outer.stride));
  });
}

}  // namespace mpisan
