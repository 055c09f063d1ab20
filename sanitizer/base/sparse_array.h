#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace mpisan {

// The width of user-space addresses. Memory above it is unknown to mpisan.
inline constexpr int address_bits = 48;

// A huge zero-filled array that takes memory only where it is written. It never locks and never
// calls malloc, so malloc itself can use it. Reserving it in one piece would fail under `ulimit
// -v`.
template <class T, int index_bits>
class SparseArray {
 public:
  // Null where nothing near `index` was ever made.
  T* find(std::uint64_t index) const {
    if (index >> index_bits != 0) return nullptr;
    const Middle* middle = top_[top_index(index)].load(std::memory_order_acquire);
    if (middle == nullptr) return nullptr;
    Leaf* leaf = (*middle)[middle_index(index)].load(std::memory_order_acquire);
    return leaf == nullptr ? nullptr : &(*leaf)[index % leaf_size];
  }

  // Null if out of range or out of memory.
  T* find_or_make(std::uint64_t index) {
    if (T* element = find(index)) return element;
    if (index >> index_bits != 0) return nullptr;
    if (Middle* middle = make(top_[top_index(index)])) make((*middle)[middle_index(index)]);
    return find(index);
  }

  // Visits each element of each leaf that has been made.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (const Middle* middle : top_) {
      if (middle == nullptr) continue;
      for (Leaf* leaf : *middle) {
        if (leaf != nullptr) std::for_each(leaf->begin(), leaf->end(), visit);
      }
    }
  }

  // Elements whose indices agree above this are neighbours in memory.
  static constexpr std::uint64_t leaf_size = 1 << 16;

 private:
  static constexpr std::uint64_t middle_size = 1 << 14;
  using Leaf = std::array<T, leaf_size>;
  using Middle = std::array<std::atomic<Leaf*>, middle_size>;

  static constexpr std::size_t top_index(std::uint64_t index) {
    return index / leaf_size / middle_size;
  }
  static std::size_t middle_index(std::uint64_t index) { return index / leaf_size % middle_size; }

  template <class Node>
  [[gnu::noinline]] static Node* make(std::atomic<Node*>& slot) {
    Node* node = slot.load(std::memory_order_acquire);
    if (node != nullptr) return node;
    void* pages = mmap(nullptr, sizeof(Node), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    if (slot.compare_exchange_strong(node, static_cast<Node*>(pages))) {
      return static_cast<Node*>(pages);
    }
    munmap(pages, sizeof(Node));
    return node;
  }

  std::array<std::atomic<Middle*>, top_index(std::uint64_t{1} << index_bits) + 1> top_{};
};

}  // namespace mpisan
