#include "sanitizer/typemap/overlap.h"

#include <array>
#include <cstdlib>
#include <tuple>

#include "sanitizer/base/fingerprint.h"
#include "sanitizer/typemap/intersect.h"

namespace mpisan {
namespace {

using View = Intersector::View;

// Empty also for a span so far beyond any memory that differences within it might overflow.
Range span_of(const Region& region) {
  constexpr Range sane{-(Address{1} << 60), Address{1} << 60};
  if (region.count <= 0 || region.type->size == 0 || !sane.contains(region.origin)) return {};
  const std::optional<Range> span = region.type->span_of(region.count);
  return span && sane.contains(*span) ? span->shifted(region.origin) : Range{};
}

// Loops ask about the same irregular regions again and again, so hard answers are kept.
class AnswerCache {
 public:
  using Question = std::array<std::uint64_t, 5>;
  using Answer = std::optional<Offset>;  // From the first region's origin.

  static Question question(const Region& first, const Region& second) {
    return {first.type->id, second.type->id, static_cast<std::uint64_t>(first.count),
            static_cast<std::uint64_t>(second.count),
            static_cast<std::uint64_t>(second.origin - first.origin)};
  }

  bool recall(const Question& question, Answer& answer) {
    const Guard guard{lock_};
    const Entry& entry = entry_for(question);
    answer = entry.answer;
    return entry.question == question;
  }

  void keep(const Question& question, Answer answer) {
    const Guard guard{lock_};
    entry_for(question) = {question, answer};
  }

 private:
  struct Entry {
    Question question{};
    Answer answer;
  };
  static constexpr int index_bits = 12;

  Entry& entry_for(const Question& question) {
    const std::uint64_t hash =
        std::apply([](auto... words) { return fingerprint(words...); }, question);
    return entries_[hash >> (64 - index_bits)];
  }

  Lock lock_;
  std::array<Entry, 1 << index_bits> entries_{};
};

constinit AnswerCache answers;

std::optional<Offset> repeated_offset(const Typemap& type, Count count, Intersector& intersector);

std::optional<Offset> repeat_among_blocks(const Typemap& type, Intersector& intersector) {
  constexpr Count steps_for_each_block = 8;
  intersector.grant(steps_for_each_block * std::ssize(type.by_address));
  const auto lattice_of = [](const Block& block) {
    return sorted_lattice({block.displacement, block.length, block.child});
  };
  for (auto at = type.by_address.begin(); at != type.by_address.end(); ++at) {
    const Block& block = type.blocks[*at];
    if (const auto byte = repeated_offset(*block.child, block.length, intersector))
      return block.displacement + *byte;
    for (auto later = at + 1; later != type.by_address.end() && !intersector.is_exhausted() &&
                              type.blocks[*later].span().begin < block.span().end;
         ++later) {
      const Lattice first = lattice_of(block);
      const Lattice second = lattice_of(type.blocks[*later]);
      if (const auto byte = intersector.shared_byte(View::of(first), View::of(second))) return byte;
    }
  }
  return std::nullopt;
}

std::optional<Offset> repeat_in_lattice(const Lattice& lattice, Intersector& intersector) {
  if (lattice.cell != nullptr)
    if (const auto byte = repeated_offset(*lattice.cell, 1, intersector))
      return lattice.origin + *byte;
  // If any two iterations of a loop meet, the first one meets a later one.
  for (int level = 0; level < lattice.rank; ++level) {
    const Loop loop = lattice.loops[level];
    const Offset width = lattice.span(level).size();
    for (Count later = 1;
         later < loop.count && later * loop.stride < width && !intersector.is_exhausted(); ++later)
      if (const auto byte =
              intersector.shared_byte({&lattice, level, lattice.origin},
                                      {&lattice, level, lattice.origin + later * loop.stride}))
        return byte;
  }
  return std::nullopt;
}

std::optional<Offset> repeated_offset(const Typemap& type, Count count, Intersector& intersector) {
  if (type.surely_disjoint && (count == 1 || std::abs(type.bounds.extent) >= type.true_span.size()))
    return std::nullopt;
  RepeatMemo& memo = type.repeat_memo;
  {
    const Guard guard{memo.lock};
    if (count <= memo.clean_count) return std::nullopt;
    if (memo.dirty_count != 0 && count >= memo.dirty_count) return memo.byte;
  }
  const std::optional<Offset> byte =
      count == 1 && type.shape == Typemap::Shape::listed
          ? repeat_among_blocks(type, intersector)
          : repeat_in_lattice(sorted_lattice({0, count, &type}), intersector);
  const Guard guard{memo.lock};
  if (byte) {
    memo.dirty_count = count;
    memo.byte = *byte;
  } else {
    memo.clean_count = count;
  }
  return byte;
}

}  // namespace

std::optional<Address> shared_byte(const Region& first, const Region& second) {
  const Range common = span_of(first).intersection(span_of(second));
  if (common.empty()) return std::nullopt;
  if (first.is_contiguous() && second.is_contiguous()) return common.begin;

  const Lattice first_lattice = sorted_lattice(first);
  const Lattice second_lattice = sorted_lattice(second);
  const auto search = [&](Intersector& intersector) {
    return intersector.shared_byte(View::of(first_lattice), View::of(second_lattice));
  };
  if (first_lattice.cell == nullptr && second_lattice.cell == nullptr) {
    Intersector glance{16};  // Enough for columns and faces.
    if (const auto byte = search(glance); byte || !glance.is_exhausted()) return byte;
  }

  const AnswerCache::Question question = AnswerCache::question(first, second);
  AnswerCache::Answer answer;
  if (!answers.recall(question, answer)) {
    Intersector thorough{Intersector::full_budget};
    answer = search(thorough);
    if (answer) *answer -= first.origin;
    answers.keep(question, answer);
  }
  return answer ? std::optional{first.origin + *answer} : std::nullopt;
}

bool touches(const Region& region, Range bytes) {
  const Range common = span_of(region).intersection(bytes);
  if (common.empty()) return false;
  if (region.is_contiguous()) return true;
  const Lattice lattice = sorted_lattice(region);
  const Lattice solid = Lattice::solid(common);
  return Intersector{Intersector::full_budget}
      .shared_byte(View::of(lattice), View::of(solid))
      .has_value();
}

std::optional<Address> repeated_byte(const Region& region) {
  if (region.is_contiguous() || span_of(region).empty()) return std::nullopt;
  Intersector intersector{Intersector::full_budget};
  const std::optional<Offset> byte = repeated_offset(*region.type, region.count, intersector);
  return byte ? std::optional{region.origin + *byte} : std::nullopt;
}

}  // namespace mpisan
