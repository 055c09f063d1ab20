#pragma once

#include <optional>
#include <vector>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/typemap/typemap.h"

// The one traversal of typemaps. Regions given here must have a span that fits in 64 bits.
namespace mpisan {

// `repeats` pieces of `length` bytes, `stride` apart, so that visitors can loop tightly.
struct Run {
  Address begin = 0;
  Offset length = 0;
  Offset stride = 0;
  Count repeats = 1;
  const Primitive* element = nullptr;  // Set by Grain::elements only.

  Range piece(Count index) const { return Range::sized(begin + index * stride, length); }
};

// Visits a region's data in packing order, until `visit` returns false; returns false then.
bool for_each_run(const Region& region, Grain grain, FunctionRef<bool(const Run&)> visit);

// The same, piece by piece.
template <class Visitor>
void for_each_piece(const Region& region, const Visitor& visit) {
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    for (Count index = 0; index < run.repeats; ++index) visit(run.piece(index));
    return true;
  });
}

// The same in chunks that fit a buffer on the stack, each with its offset in packing order.
inline constexpr Offset chunk_size = 4096;
template <class Visitor>
void for_each_chunk(const Region& region, const Visitor& visit) {
  Offset packed = 0;
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    for (Count index = 0; index < run.repeats; ++index) {
      for (Range rest = run.piece(index); !rest.empty(); rest.begin += chunk_size) {
        const Range chunk{rest.begin, std::min(rest.end, rest.begin + chunk_size)};
        if (!visit(chunk, packed)) return false;
        packed += chunk.size();
      }
    }
    return true;
  });
}

// One basic element of a region.
struct Element {
  Range bytes;
  const Primitive* type = nullptr;
  Count copy = 0;     // Which of the region's `count` copies holds it, from 0.
  Count ordinal = 0;  // Its place among the basic elements of that copy, from 0.
  // The block of the outermost struct that holds it, if there is such a struct.
  std::optional<Count> member{};
};

// The searches below give the first such element in packing order. They skip by arithmetic what
// cannot match, so a vector of a billion blocks costs about what a vector of two does.

std::optional<Element> first_element_touching(const Region& region, Range bytes);

// The first element with a byte outside `allowed`.
std::optional<Element> first_element_outside(const Region& region, Range allowed);

// The first element off its type's alignment. O(1) when there is none.
std::optional<Element> first_misaligned_element(const Region& region);

// Splits a region at its explicit (struct and hindexed) displacements, which may lead from one
// object into another. `visit` is offered the whole region, and returns `split` to be offered each
// of the outermost explicit blocks in it, and so on inwards. A block is offered once, however often
// counts and strides repeat it. The walk ends after a million parts more than the longest list has.
enum class Verdict : std::uint8_t { accept, split, stop };
struct Part {
  Region region;  // Its first instance.
  Range span;     // Of all its instances.
  bool can_split = false;
};
void for_each_explicit_part(const Region& region, FunctionRef<Verdict(const Part&)> visit);

}  // namespace mpisan
