#include "sanitizer/shadow/memcheck_definedness.h"

#include <valgrind/memcheck.h>

#include <array>

#include "sanitizer/transfer/plain_types.h"
#include "sanitizer/transfer/transfer.h"
#include "sanitizer/typemap/words.h"

namespace mpisan::memcheck {
namespace {

constexpr Word all_bits = ~Word{0};

Word undefined_bits(Word value) {
  Word bits = 0;
  (void)VALGRIND_GET_VBITS(&value, &bits, sizeof value);
  return bits;
}

// memcheck is exact for AND and OR: an undefined bit stays so until it meets a defined 0 or 1.
bool is_wholly_undefined(const Region& region) {
  std::array<std::uint64_t, 2> folds{};
  (void)VALGRIND_MAKE_MEM_UNDEFINED(folds.data(), sizeof folds);
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    auto [zeros, ones] = folds;
    for_each_word(run, [&zeros = zeros, &ones = ones](Word word) {
      zeros &= word;
      ones |= word;
    });
    folds = {zeros, ones};
    return true;
  });
  return (undefined_bits(folds[0]) & undefined_bits(folds[1])) == all_bits;
}

bool is_all_defined(const Region& region) {
  Word fold = 0;
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    Word local = fold;
    for_each_word(run, [&](Word word) { local ^= word; });
    fold = local;
    return true;
  });
  return undefined_bits(fold) == 0;
}

}  // namespace

bool is_defined(const Region& region) {
  // Short blocks take more to visit than their gaps take to read, and those are mostly defined too.
  constexpr Offset most_gap_per_block = 128;
  const Typemap& type = *region.type;
  if (type.shape == Typemap::Shape::listed && !type.has_explicit_parts) {
    const Range span = *span_of(region);
    const Count blocks = region.count * std::ssize(type.blocks);
    if (span.size() - region.size() <= most_gap_per_block * blocks &&
        is_all_defined(region_of(span)))
      return true;
  }
  return is_all_defined(region);
}

std::optional<Address> first_undefined(Range bytes) {
  // With error reporting off, as it is inside mpisan, this only answers.
  const auto first = static_cast<Address>(VALGRIND_CHECK_MEM_IS_DEFINED(bytes.begin, bytes.size()));
  return first == 0 ? std::nullopt : std::optional(first);
}

void define(const Region& region, Offset size) {
  if (!region.is_contiguous() && is_defined(region)) return;
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    for (Count index = 0; index < run.repeats && size > 0; ++index, size -= run.length) {
      (void)VALGRIND_MAKE_MEM_DEFINED(run.piece(index).begin, std::min(size, run.length));
    }
    return size > 0;
  });
}

SavedValidity::State SavedValidity::state_of(const Region& region) {
  if (is_defined(region)) return State::defined;
  return is_wholly_undefined(region) ? State::undefined : State::mixed;
}

SavedValidity::SavedValidity(const Region& region) : whole_(state_of(region)) {
  if (whole_ != State::mixed) return;
  for_each_chunk(region, [&](Range chunk, Offset /*packed*/) {
    chunks_.push_back(state_of(region_of(chunk)));
    if (chunks_.back() != State::mixed) return true;
    bits_.resize(bits_.size() + chunk.size());
    (void)VALGRIND_GET_VBITS(chunk.begin, &*(bits_.end() - chunk.size()), chunk.size());
    return true;
  });
}

void SavedValidity::restore(const Region& region) const {
  const std::uint8_t* bits = bits_.data();
  const auto restore_to = [&](State state, Range bytes) {
    if (state == State::defined) {
      (void)VALGRIND_MAKE_MEM_DEFINED(bytes.begin, bytes.size());
      return;
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes.begin, bytes.size());
    if (state == State::undefined) return;
    (void)VALGRIND_SET_VBITS(bytes.begin, bits, bytes.size());
    bits += bytes.size();
  };
  if (whole_ != State::mixed) {
    for_each_piece(region, [&](Range piece) { restore_to(whole_, piece); });
    return;
  }
  auto state = chunks_.begin();
  for_each_chunk(region, [&](Range chunk, Offset /*packed*/) {
    restore_to(*state++, chunk);
    return true;
  });
}

}  // namespace mpisan::memcheck
