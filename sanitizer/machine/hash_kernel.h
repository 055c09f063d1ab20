#pragma once

#include <cstddef>
#include <cstdint>

namespace mpisan::machine {

// XXH3, built once for any processor and, on x86-64, once more for those with AVX2.
std::uint64_t portable_hash(const void* bytes, std::size_t size);
std::uint64_t avx2_hash(const void* bytes, std::size_t size);

}  // namespace mpisan::machine
