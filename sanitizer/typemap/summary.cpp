#include "sanitizer/typemap/summary.h"

#include <algorithm>
#include <utility>

namespace mpisan {
namespace {

// What a typemap knows about its data, for any stretch of data.
struct Summary {
  Range span;
  Offset size = 0;
  Count elements = 0;
  Alignment alignment;
  const Primitive* uniform = nullptr;
  bool dense = true;
  bool disjoint = true;
  bool overflowed = false;

  void shift(Offset by) {
    overflowed |= __builtin_add_overflow(span.begin, by, &span.begin);
    overflowed |= __builtin_add_overflow(span.end, by, &span.end);
    const Offset mask = alignment.modulus - 1;
    alignment.residue = (alignment.residue - (by & mask)) & mask;
  }

  void repeat(Count count, Offset stride) {
    if (count == 1 || overflowed) return;
    const Offset width = span.size();
    dense &= stride == size;
    disjoint &= stride >= width || stride <= -width;
    alignment.attainable &= alignment.survives(stride);
    Offset last = 0;
    Offset& far_side = stride < 0 ? span.begin : span.end;
    overflowed |= __builtin_mul_overflow(count - 1, stride, &last);
    overflowed |= __builtin_add_overflow(far_side, last, &far_side);
    overflowed |= __builtin_mul_overflow(size, count, &size);
    overflowed |= __builtin_mul_overflow(elements, count, &elements);
    check_width();
  }

  // Whether the two overlap each other is left to index_blocks().
  void append(const Summary& next) {
    if (size == 0 && !overflowed) {
      *this = next;
      return;
    }
    dense &= next.dense && next.span.begin == span.end;
    disjoint &= next.disjoint;
    span = span.hull(next.span);
    if (uniform != next.uniform &&
        (uniform == nullptr || next.uniform == nullptr || uniform->name != next.uniform->name))
      uniform = nullptr;
    require(next.alignment);
    overflowed |= next.overflowed;
    overflowed |= __builtin_add_overflow(size, next.size, &size);
    overflowed |= __builtin_add_overflow(elements, next.elements, &elements);
    check_width();
  }

  void require(Alignment other) {
    if (other.modulus > alignment.modulus) std::swap(other, alignment);
    alignment.attainable &= other.holds_at(alignment.residue);
  }

  void check_width() {
    Offset width = 0;
    overflowed |= __builtin_sub_overflow(span.end, span.begin, &width);
  }
};

Summary summary_of(const Block& block) {
  const Typemap& child = *block.child;
  Summary summary{child.true_span, child.size,  child.elements,       child.alignment,
                  child.uniform,   child.dense, child.surely_disjoint};
  summary.repeat(block.length, child.bounds.extent);
  summary.shift(block.displacement);
  return summary;
}

void index_blocks(Typemap& type) {
  type.by_address.reserve(type.blocks.size());
  for (std::uint32_t index = 0; index < type.blocks.size(); ++index)
    if (!type.blocks[index].empty()) type.by_address.push_back(index);

  const auto begin_of = [&](std::uint32_t index) { return type.blocks[index].span().begin; };
  if (!std::is_sorted(type.by_address.begin(), type.by_address.end(),
                      [&](auto a, auto b) { return begin_of(a) < begin_of(b); })) {
    // Keys beside the indexes spare the sort a cache miss for each comparison.
    std::vector<std::pair<Offset, std::uint32_t>> keyed;
    keyed.reserve(type.by_address.size());
    for (const std::uint32_t index : type.by_address) keyed.emplace_back(begin_of(index), index);
    std::sort(keyed.begin(), keyed.end());
    std::transform(keyed.begin(), keyed.end(), type.by_address.begin(),
                   [](const auto& entry) { return entry.second; });
  }

  Offset reached = type.true_span.begin;
  for (const std::uint32_t index : type.by_address) {
    const Range span = type.blocks[index].span();
    type.spans_apart &= span.begin >= reached;
    type.widest_block = std::max(type.widest_block, span.size());
    reached = std::max(reached, span.end);
  }
  type.surely_disjoint &= type.spans_apart;
}

void sign(Typemap& type) {
  if (type.size == 0) return;
  if (type.children.size() == 1) {
    const Typemap& child = *type.children.front();
    type.signature = child.signature.repeated(type.elements / child.elements);
    return;
  }
  for (const Block& block : type.blocks)
    type.signature = type.signature.followed_by(block.child->signature.repeated(block.length));
}

}  // namespace

bool summarize(Typemap& type) {
  Summary whole;
  if (type.repeats > 0) {
    for (const Block& block : type.blocks) {
      if (block.empty()) continue;
      whole.append(summary_of(block));
      type.has_explicit_parts |= type.is_explicit() || block.child->has_explicit_parts;
    }
    if (whole.size != 0) whole.repeat(type.repeats, type.stride);
  }
  if (whole.overflowed) return false;

  type.true_span = whole.span;
  type.size = whole.size;
  type.elements = whole.elements;
  type.alignment = whole.alignment;
  type.uniform = whole.uniform;
  type.dense = whole.dense;
  type.surely_disjoint = whole.disjoint;
  if (type.shape == Typemap::Shape::listed) index_blocks(type);
  sign(type);
  return true;
}

}  // namespace mpisan
