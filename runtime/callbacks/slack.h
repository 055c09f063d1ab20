#pragma once

#include <array>

#include "runtime/callbacks/callback.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan {

// Without shadow memory, a store past a vector still shows if the vector ends its heap block.
// glibc rounds each block up by some bytes that nobody owns, and these hold a mark for a while.
class MarkedSlack {
 public:
  MarkedSlack(const Operand& operand, std::uint8_t mark) : mark_(mark) {
    if (!heap::blocks_have_headers || shadow().owns_allocator() || operand.block.empty() ||
        operand.block.end - operand.span.end >= operand.region.type->bounds.extent)
      return;
    const Offset slack = std::max((header_size - operand.block.end) & (granule - 1),
                                  smallest_block - operand.block.size());
    bytes_ = {pointer_to<std::uint8_t>(operand.block.end), static_cast<std::size_t>(slack)};
    for (std::size_t index = 0; index < bytes_.size(); ++index)
      saved_[index] = std::exchange(bytes_[index], mark);
  }
  ~MarkedSlack() {
    for (std::size_t index = 0; index < bytes_.size(); ++index) bytes_[index] = saved_[index];
  }
  MarkedSlack(const MarkedSlack&) = delete;
  MarkedSlack& operator=(const MarkedSlack&) = delete;

  // From the block's end to the last byte that has changed.
  Range overwritten() const {
    auto size = std::ssize(bytes_);
    while (size > 0 && bytes_[size - 1] == mark_) --size;
    return Range::sized(address_of(bytes_.data()), size);
  }

 private:
  static constexpr Offset granule = 16;
  static constexpr Offset header_size = 8;
  static constexpr Offset smallest_block = 24;

  std::span<volatile std::uint8_t> bytes_;  // Volatile: loops this short beat calls to memcpy.
  std::array<std::uint8_t, smallest_block> saved_;
  std::uint8_t mark_;
};

}  // namespace mpisan
