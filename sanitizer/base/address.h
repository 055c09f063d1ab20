#pragma once

#include <algorithm>
#include <cstdint>

namespace mpisan {

// Signed, like MPI_Aint, so that addresses, displacements and counts mix without casts.
using Address = std::int64_t;
using Offset = std::int64_t;
using Count = std::int64_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <class T = void>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);
}

// The bytes from `begin` up to but not including `end`: addresses, or offsets from some origin.
struct Range {
  Address begin = 0;
  Address end = 0;

  static Range sized(Address begin, Offset size) { return {begin, begin + size}; }

  Offset size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool contains(Address address) const { return begin <= address && address < end; }
  bool contains(Range inner) const { return begin <= inner.begin && inner.end <= end; }
  bool overlaps(Range other) const { return !intersection(other).empty(); }
  Range intersection(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  Range hull(Range other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
  Range shifted(Offset by) const { return {begin + by, end + by}; }
  bool operator==(const Range&) const = default;
};

// What is done to memory: a send reads, a receive writes.
enum class Access : std::uint8_t { read, write };

}  // namespace mpisan
