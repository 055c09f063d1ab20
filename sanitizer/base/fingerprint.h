#pragma once

#include <array>
#include <cstdint>

namespace mpisan {

// Spreads addresses and handles, whose low bits are alike, over `bits` bits.
inline std::size_t spread(std::uint64_t key, int bits) {
  return (key * 0x9e3779b97f4a7c15) >> (64 - bits);
}

// A key for a cache, from a few addresses and counts. Its high bits are the best. The products are
// independent, since a chain of them would take as long as the check that the cache saves.
template <class... Part>
std::uint64_t fingerprint(Part... parts) {
  constexpr std::array<std::uint64_t, 8> factors{
      0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0xd6e8feb86659fd93,
      0xa0761d6478bd642f, 0xc6a13b37878f5b83, 0x8f4be2d95a07c361, 0xe35d1c8fb6724a9d};
  static_assert(sizeof...(parts) <= factors.size());
  std::size_t index = 0;
  std::uint64_t sum = 0;
  ((sum += static_cast<std::uint64_t>(parts) * factors[index++]), ...);
  return sum;
}

}  // namespace mpisan
