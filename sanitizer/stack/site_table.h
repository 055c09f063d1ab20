#pragma once

#include <array>
#include <atomic>

#include "sanitizer/base/site.h"

namespace mpisan {

// The top `bits` bits of a multiplicative hash.
constexpr std::size_t hash_to_bits(std::uint64_t key, int bits) {
  return (key * 0x9e3779b97f4a7c15) >> (64 - bits);
}

// Remembers a value for each site, for ever. Looking one up neither locks nor allocates.
// It needs no constructor to run, and has no destructor.
template <class Value>
class SiteTable {
 public:
  // Two threads may both compute a new site's value; either result serves.
  template <class Compute>
  const Value& find_or_add(Site site, const Compute& compute) {
    std::atomic<const Node*>& bucket = buckets_[hash_to_bits(site.return_address, bits)];
    for (const Node* node = bucket.load(std::memory_order_acquire); node; node = node->next)
      if (node->site == site) return node->value;
    return add(bucket, site, compute);
  }

 private:
  static constexpr int bits = 12;

  struct Node {
    Site site;
    const Node* next;
    Value value;
  };

  template <class Compute>
  [[gnu::noinline]] static const Value& add(std::atomic<const Node*>& bucket, Site site,
                                            const Compute& compute) {
    auto* node = new Node{site, bucket.load(), compute(site)};
    while (!bucket.compare_exchange_weak(node->next, node)) {
    }
    return node->value;
  }

  std::array<std::atomic<const Node*>, std::size_t{1} << bits> buckets_{};
};

}  // namespace mpisan
