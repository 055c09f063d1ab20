#include "sanitizer/loans/checksum.h"

#include <array>
#include <bit>
#include <utility>

#include "sanitizer/loans/hash_kernel.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Word [[gnu::may_alias, gnu::aligned(1)]] = std::uint64_t;
using HalfWord [[gnu::may_alias, gnu::aligned(1)]] = std::uint32_t;

std::uint64_t hash(const void* bytes, Offset size) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return avx2_hash(bytes, size);
#endif
  return portable_hash(bytes, size);
}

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
    Address begin = run.begin;
    for (Count left = run.repeats; left > 0;) {
      const Count batch = std::min(left, (capacity - used_) / words_each);
      Word* next = words_.data() + used_;
      for (Count index = 0; index < batch; ++index, begin += run.stride) {
        next = gather(begin, run.length, next);
      }
      used_ += batch * words_each;
      left -= batch;
      if (left > 0) flush();
    }
  }

  std::uint64_t finish() {
    flush();
    return sum_;
  }

 private:
  // Plain loads: memcpy would be a call, and under ASan a slow one.
  static Word* gather(Address begin, Offset length, Word* next) {
    const Address end = begin + length;
    if (length >= 8) {
      for (; begin + 8 < end; begin += 8) *next++ = *pointer_to<const volatile Word>(begin);
      *next = *pointer_to<Word>(end - 8);
    } else if (length >= 4) {
      *next = Word{*pointer_to<HalfWord>(begin)} << 32 | *pointer_to<HalfWord>(end - 4);
    } else {
      const auto* bytes = pointer_to<std::uint8_t>(begin);
      *next = bytes[0] << 16 | bytes[length / 2] << 8 | bytes[length - 1];
    }
    return next + 1;
  }

  void mix(std::uint64_t part) { sum_ = std::rotl(sum_, 23) * 0x9e3779b97f4a7c15 + part; }
  void flush() { mix(hash(words_.data(), std::exchange(used_, 0) * 8)); }

  static constexpr Offset longest_gathered = 128;
  static constexpr Count capacity = 512;
  std::array<std::uint64_t, capacity> words_;
  Count used_ = 0;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t checksum(const Region& region) {
  if (region.is_contiguous()) {
    return hash(pointer_to(region.origin + region.type->true_span.begin), region.size());
  }
  Hasher hasher;
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    hasher.add(run);
    return true;
  });
  return hasher.finish();
}

}  // namespace mpisan
