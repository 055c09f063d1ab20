#include "sanitizer/typemap/intersect.h"

#include <algorithm>
#include <numeric>

namespace mpisan {
namespace {

using View = Intersector::View;

Offset floor_divide(Offset a, Offset b) { return a / b - (a % b < 0 ? 1 : 0); }

Loop outer_loop(View view) { return view.lattice->loops[view.levels - 1]; }

View iteration(View view, Count index) {
  return {view.lattice, view.levels - 1, view.origin + index * outer_loop(view).stride};
}

// The numbers of strides by which `moved` can be shifted to overlap `fixed`.
Range shifts_that_meet(Range moved, Offset stride, Range fixed) {
  if (stride == 0) return {0, 1};
  return {floor_divide(fixed.begin - moved.end, stride) + 1,
          floor_divide(fixed.end - 1 - moved.begin, stride) + 1};
}

bool is_solid(View view) { return view.levels == 0 && view.lattice->cell == nullptr; }

// All iterations of both outer loops lie alike modulo the strides' greatest common divisor.
bool apart_in_every_period(View first, View second) {
  const Offset period = std::gcd(outer_loop(first).stride, outer_loop(second).stride);
  return period != 0 &&
         shifts_that_meet(iteration(first, 0).span(), period, iteration(second, 0).span()).empty();
}

}  // namespace

Lattice sorted_lattice(const Region& region, Loop outer) {
  Lattice lattice = Lattice::of(region, Grain::bytes, outer);
  lattice.sort();
  return lattice;
}

std::optional<Address> Intersector::shared_byte(View first, View second) {
  if (--budget_ < 0) return std::nullopt;
  const Range first_span = first.span();
  const Range second_span = second.span();
  const Range common = first_span.intersection(second_span);
  if (common.empty()) return std::nullopt;
  if (first_span.begin == second_span.begin) return common.begin;  // Spans begin with data.
  if (is_solid(first) && (is_solid(second) || common.begin == second_span.begin))
    return common.begin;
  if (is_solid(second) && common.begin == first_span.begin) return common.begin;

  if (first.levels > 0 && second.levels > 0) {
    const Offset first_stride = outer_loop(first).stride;
    const Offset second_stride = outer_loop(second).stride;
    if (first_stride == second_stride) return with_equal_strides(first, second);
    if (apart_in_every_period(first, second)) return std::nullopt;
    return first_stride > second_stride ? split_loop(first, second) : split_loop(second, first);
  }
  // Splitting the wider one lets the narrower one's span rule out most of the parts.
  if (is_solid(first) || (!is_solid(second) && second_span.size() > first_span.size()))
    std::swap(first, second);
  return first.levels > 0 ? split_loop(first, second) : split_cell(first, second);
}

// Whether iterations i and j meet depends on j - i alone, so one pair stands for each difference.
std::optional<Address> Intersector::with_equal_strides(View first, View second) {
  const Range differences =
      shifts_that_meet(iteration(second, 0).span(), outer_loop(first).stride,
                       iteration(first, 0).span())
          .intersection({1 - outer_loop(first).count, outer_loop(second).count});
  for (Count difference = differences.begin; difference < differences.end && !is_exhausted();
       ++difference) {
    const Count index = std::max<Count>(0, -difference);
    if (const auto byte =
            shared_byte(iteration(first, index), iteration(second, index + difference)))
      return byte;
  }
  return std::nullopt;
}

std::optional<Address> Intersector::split_loop(View split, View other) {
  const Loop loop = outer_loop(split);
  const Range indexes = shifts_that_meet(iteration(split, 0).span(), loop.stride, other.span())
                            .intersection({0, loop.count});
  for (Count index = indexes.begin; index < indexes.end && !is_exhausted(); ++index)
    if (const auto byte = shared_byte(iteration(split, index), other)) return byte;
  return std::nullopt;
}

std::optional<Address> Intersector::split_cell(View split, View other) {
  const Typemap& type = *split.lattice->cell;
  const auto meet = [&](const Block& block) {
    const Lattice part =
        sorted_lattice({split.origin + block.displacement, block.length, block.child},
                       {type.repeats, type.stride});
    return shared_byte(View::of(part), other);
  };
  if (type.shape == Typemap::Shape::strided) return meet(type.blocks.front());

  const Range wanted = other.span().shifted(-split.origin);
  auto next = std::partition_point(type.by_address.begin(), type.by_address.end(), [&](auto index) {
    const Range span = type.blocks[index].span();
    return type.spans_apart ? span.end <= wanted.begin
                            : wanted.begin - span.begin >= type.widest_block;
  });
  for (; next != type.by_address.end() && !is_exhausted(); ++next) {
    const Block& block = type.blocks[*next];
    if (block.span().begin >= wanted.end) break;
    if (const auto byte = meet(block)) return byte;
  }
  return std::nullopt;
}

}  // namespace mpisan
