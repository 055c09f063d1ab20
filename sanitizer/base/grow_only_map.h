#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "sanitizer/base/fingerprint.h"
#include "sanitizer/base/lock.h"

namespace mpisan {

// A map from words to values that never move or go away, so that finding one takes no lock.
template <class Value>
class GrowOnlyMap {
 public:
  constexpr GrowOnlyMap() = default;

  Value* find(std::uint64_t key) const {
    const Table* table = table_.load(std::memory_order_acquire);
    return table == nullptr ? nullptr : table->probe(key).value;
  }

  // Adds make()'s result if the key is new. `make` runs under the map's lock.
  template <class Make>
  Value& find_or_add(std::uint64_t key, const Make& make) {
    Value* value = find(key);
    return value != nullptr ? *value : add(key, make);
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    const Table* table = table_.load(std::memory_order_acquire);
    if (table == nullptr) return;
    for (const Slot& slot : table->slots) {
      if (Value* value = slot.value.load(std::memory_order_acquire)) visit(slot.key, *value);
    }
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::atomic<Value*> value{nullptr};
  };
  struct Probe {
    std::size_t index;
    Value* value;
  };
  struct Table {
    int bits;
    std::size_t mask;
    std::vector<Slot> slots;
    const Table* outgrown;  // Kept, since another thread may still be reading it.

    Probe probe(std::uint64_t key) const {
      for (std::size_t index = spread(key, bits);; index = (index + 1) & mask) {
        Value* value = slots[index].value.load(std::memory_order_acquire);
        if (value == nullptr || slots[index].key == key) [[likely]]
          return {index, value};
      }
    }
    void add(std::uint64_t key, Value* value) {
      Slot& slot = slots[probe(key).index];
      slot.key = key;
      slot.value.store(value, std::memory_order_release);
    }
  };

  template <class Make>
  [[gnu::cold, gnu::noinline]] Value& add(std::uint64_t key, const Make& make) {
    const Guard guard(lock_);
    if (Value* value = find(key)) return *value;
    Table* table = table_.load(std::memory_order_relaxed);
    if (table == nullptr || 2 * ++size_ >= table->slots.size()) table = grow(table);
    auto* value = new Value(make());
    table->add(key, value);
    return *value;
  }

  Table* grow(const Table* old) {
    const int bits = old == nullptr ? 6 : old->bits + 1;
    const std::size_t size = std::size_t{1} << bits;
    auto* table = new Table{bits, size - 1, std::vector<Slot>(size), old};
    for_each([table](std::uint64_t key, Value& value) { table->add(key, &value); });
    table_.store(table, std::memory_order_release);
    return table;
  }

  std::atomic<Table*> table_{nullptr};
  std::size_t size_ = 0;
  Lock lock_;
};

}  // namespace mpisan
