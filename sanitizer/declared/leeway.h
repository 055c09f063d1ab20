#pragma once

#include <array>
#include <limits>

#include "sanitizer/process/peek.h"

// How far a verdict on one transfer carries over to others of its site and datatype.
namespace mpisan {

// They lie in `bytes`, start at `phase` modulo `period` in there, and have at most `max_count`.
struct Leeway {
  Range bytes;
  Offset period = 1;
  Offset phase = 0;
  Count max_count = std::numeric_limits<Count>::max();

  bool covers(Range span, Count count) const {
    if (!bytes.contains(span) || count > max_count) return false;
    const Offset offset = span.begin - bytes.begin;
    // Division takes as long as all the rest.
    if ((period & (period - 1)) == 0) return (offset & (period - 1)) == phase;
    return offset == phase || offset % period == phase;
  }

  Leeway shifted(Offset by) const { return {bytes.shifted(by), period, phase, max_count}; }

  Leeway within(Range limits) const {
    const Range rest = bytes.intersection(limits);
    const Offset cut = (rest.begin - bytes.begin) % period;
    return {rest, period, (phase - cut + period) % period, max_count};
  }
};

// Words of memory that must stay as they are.
class Witnesses {
 public:
  // The return addresses of three callers, a word that tells variables apart, and a heap block's.
  static constexpr int most = 5;

  void add(Address place) { words_.at(count_++) = {place, ~load_word(place)}; }

  bool hold() const {
    for (int index = 0; index < count_; ++index) {
      if (~load_word(words_[index].place) != words_[index].complement) return false;
    }
    return true;
  }

 private:
  struct Witness {
    Address place;
    Address complement;  // So that a leak checker does not take it for a pointer.
  };

  int count_ = 0;
  std::array<Witness, most> words_;
};

}  // namespace mpisan
