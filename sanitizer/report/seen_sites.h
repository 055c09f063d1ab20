#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "sanitizer/base/fingerprint.h"
#include "sanitizer/base/site.h"
#include "sanitizer/kinds/kinds.h"

namespace mpisan {

// What became of the last finding of each kind at each site. Any thread may look, without a lock;
// one at a time may add.
class SeenSites {
 public:
  enum class Outcome : std::uint8_t { unseen, warned, failed, suppressed };

  Outcome find(Kind kind, Site site) const {
    return static_cast<Outcome>(slots_[slot_of(key_of(kind, site))].load() & outcome_mask);
  }

  bool full() const { return used_ >= capacity; }

  // The table must not be full.
  void set(Kind kind, Site site, Outcome outcome) {
    const std::uint64_t key = key_of(kind, site);
    if (slots_[slot_of(key)].exchange(key | static_cast<std::uint64_t>(outcome)) == 0) ++used_;
  }

  static constexpr std::size_t capacity = 16384;

 private:
  static constexpr std::uint64_t outcome_mask = 3;

  static std::uint64_t key_of(Kind kind, Site site) {
    return static_cast<std::uint64_t>(site.return_address) << 8 | static_cast<std::uint64_t>(kind)
                                                                      << 2;
  }

  std::size_t slot_of(std::uint64_t key) const {
    for (std::size_t slot = spread(key, 24);; ++slot) {
      const std::uint64_t held = slots_[slot % slots_.size()].load();
      if (held == 0 || (held & ~outcome_mask) == key) return slot % slots_.size();
    }
  }

  std::array<std::atomic<std::uint64_t>, 2 * capacity> slots_{};
  std::size_t used_ = 0;
};

}  // namespace mpisan
