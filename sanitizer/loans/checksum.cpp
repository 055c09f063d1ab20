#include "sanitizer/loans/checksum.h"

#include <array>
#include <bit>
#include <utility>

#include "sanitizer/machine/machine.h"
#include "sanitizer/typemap/words.h"

namespace mpisan {
namespace {

using machine::hash;

// Short pieces are gathered and hashed together, since starting a hash costs more than they do.
class Hasher {
 public:
  void add(const Run& run) {
    if (run.length > longest_gathered) {
      for (Count index = 0; index < run.repeats; ++index) {
        mix(hash(pointer_to(run.piece(index).begin), run.length));
      }
      return;
    }
    const Count words_each = (run.length + 7) / 8;
    Run batch = run;
    for (Count left = run.repeats; left > 0; batch.begin += batch.repeats * run.stride) {
      batch.repeats = left == 1 && used_ + words_each <= capacity
                          ? 1
                          : std::min(left, (capacity - used_) / words_each);
      std::uint64_t* next = words_.data() + used_;
      for_each_word(batch, [&](Word word) { *next++ = word; });
      used_ += batch.repeats * words_each;
      left -= batch.repeats;
      if (left > 0) flush();
    }
  }

  std::uint64_t finish() {
    flush();
    return sum_;
  }

 private:
  void mix(std::uint64_t part) { sum_ = std::rotl(sum_, 23) * 0x9e3779b97f4a7c15 + part; }
  void flush() { mix(hash(words_.data(), std::exchange(used_, 0) * 8)); }

  static constexpr Offset longest_gathered = 128;
  static constexpr Count capacity = 512;
  std::array<std::uint64_t, capacity> words_;
  Count used_ = 0;
  std::uint64_t sum_ = 0;
};

[[gnu::noinline]] std::uint64_t hash_of_pieces(const Region& region) {
  Hasher hasher;
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    hasher.add(run);
    return true;
  });
  return hasher.finish();
}

}  // namespace

std::uint64_t checksum(const Region& region) {
  if (!region.is_contiguous()) return hash_of_pieces(region);
  const Run whole{region.origin + region.type->true_span.begin, region.size()};
  if (whole.length > Offset{sizeof(Word)}) return hash(pointer_to(whole.begin), whole.length);
  std::uint64_t sum = 0;
  for_each_word(whole, [&](Word word) { sum = word; });
  return sum;
}

}  // namespace mpisan
