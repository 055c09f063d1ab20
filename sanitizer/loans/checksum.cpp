#include "sanitizer/loans/checksum.h"

#include <bit>
#include <utility>

#include "sanitizer/machine/machine.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/typemap/words.h"

namespace mpisan {
namespace {

// Each step is one to one, so a change to any one word shows. Two lanes halve the wait for it.
class Hasher {
 public:
  [[gnu::flatten]] void add(const Run& run) {
    // Starting the vector hash costs more than a short piece does, and memcheck emulates it slowly.
    constexpr Offset longest_short_piece = 64;
    Hasher local = *this;  // So that it stays in registers.
    if (run.length <= longest_short_piece || shadow().tracks_definedness()) {
      for_each_word(run, [&](Word word) { local.mix(word); });
    } else {
      for (Count index = 0; index < run.repeats; ++index)
        local.mix(machine::hash(pointer_to(run.piece(index).begin), run.length));
    }
    *this = local;
  }

  std::uint64_t sum() const { return next_ + std::rotl(other_, 32); }

  void mix(std::uint64_t word) {
    next_ = std::exchange(other_, (std::rotl(next_, 23) ^ word) * 0x9e3779b97f4a7c15);
  }

 private:
  std::uint64_t next_ = 1;
  std::uint64_t other_ = 2;
};

[[gnu::noinline]] std::uint64_t hash_of(const Region& region) {
  Hasher hasher;
  if (region.is_contiguous()) {
    hasher.add({region.origin + region.type->true_span.begin, region.size()});
  } else {
    for_each_run(region, Grain::bytes, [&](const Run& run) {
      hasher.add(run);
      return true;
    });
  }
  return hasher.sum();
}

}  // namespace

// A scalar is worth a path of its own, since loops of short puts lend little else.
std::uint64_t checksum(const Region& region) {
  const Offset size = region.size();
  if (size > Offset{sizeof(Word)} || !region.is_contiguous()) return hash_of(region);
  Hasher hasher;
  for_each_word({region.origin + region.type->true_span.begin, size},
                [&](Word word) { hasher.mix(word); });
  return hasher.sum();
}

}  // namespace mpisan
