#pragma once

#include <cstdint>

#include "sanitizer/typemap/walk.h"

// Reading a run's bytes by plain loads: memcpy would be a call, and under ASan a slow one.
namespace mpisan {

using Word [[gnu::may_alias, gnu::aligned(1)]] = std::uint64_t;

// Gives `take` each of the run's bytes in some word, whose other bytes are the run's too. A piece
// makes as many words as would hold it.
template <class Take>
[[gnu::always_inline]] inline void for_each_word(const Run& run, const Take& take) {
  using HalfWord [[gnu::may_alias, gnu::aligned(1)]] = std::uint32_t;
  const Offset length = run.length;
  const auto for_each_begin = [&](const auto& visit) {
    Address begin = run.begin;
    const Offset stride = run.stride;
    for (Count left = run.repeats; left > 0; --left, begin += stride) visit(begin);
  };
  if (length == 8) {
    for_each_begin([&](Address begin) { take(*pointer_to<Word>(begin)); });
  } else if (length > 8) {
    for_each_begin([&](Address begin) {
      const Address last = begin + length - 8;
      for (; begin + 24 < last; begin += 32) {
        const Word* words = pointer_to<Word>(begin);
        take(words[0]);
        take(words[1]);
        take(words[2]);
        take(words[3]);
      }
      for (; begin < last; begin += 8) take(*pointer_to<const volatile Word>(begin));
      take(*pointer_to<Word>(last));
    });
  } else if (length >= 4) {
    for_each_begin([&](Address begin) {
      take(Word{*pointer_to<HalfWord>(begin)} << 32 | *pointer_to<HalfWord>(begin + length - 4));
    });
  } else {
    for_each_begin([&](Address begin) {
      const auto* bytes = pointer_to<std::uint8_t>(begin);
      const Word half =
          Word{bytes[0]} << 24 | bytes[0] << 16 | bytes[length / 2] << 8 | bytes[length - 1];
      take(half << 32 | half);
    });
  }
}

}  // namespace mpisan
