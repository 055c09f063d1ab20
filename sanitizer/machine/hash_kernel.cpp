#include "sanitizer/machine/hash_kernel.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

std::uint64_t mpisan::machine::MPISAN_HASH_KERNEL(const void* bytes, std::size_t size) {
  return XXH3_64bits(bytes, size);
}
