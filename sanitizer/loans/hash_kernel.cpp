#include "sanitizer/loans/hash_kernel.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#ifndef MPISAN_HASH_KERNEL
#define MPISAN_HASH_KERNEL portable_hash
#endif

std::uint64_t mpisan::MPISAN_HASH_KERNEL(const void* bytes, std::size_t size) {
  return XXH3_64bits(bytes, size);
}
