#pragma once

#include <array>

#include "sanitizer/base/fingerprint.h"
#include "sanitizer/base/per_thread.h"
#include "sanitizer/declared/screen.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/memory/place.h"

namespace mpisan {

// Loops repeat their transfers. One that was in bounds and agreed with its declaration vouches for
// those like it, as long as its object and the calls that led to it are the same.
class Precedent {
 public:
  // What transfers must have in common to be alike. An argument's name stands for its type.
  static std::uint64_t key_of(Access access, const char* argument, const Caller& caller,
                              std::uint64_t type_id = 0) {
    return fingerprint(caller.frame.site.return_address, caller.frame.stack_pointer,
                       known_thread_stack.end, address_of(argument),
                       2 * type_id + static_cast<std::uint64_t>(access));
  }
  static std::uint64_t key_of(const Transfer& transfer, const Caller& caller) {
    const bool is_data = transfer.role != Transfer::Role::argument;
    return key_of(transfer.access, transfer.argument, caller,
                  is_data ? transfer.region.type->id : 0);
  }

  // The one that could vouch for such a transfer, and that it would replace.
  static Precedent& of(std::uint64_t key, Address origin) {
    return PerThread<Table>::get()[index_of(key, origin)];
  }
  // The same without any call, or null in a new thread.
  static const Precedent* find(std::uint64_t key, Address origin) {
    const Table* table = PerThread<Table>::find();
    return table == nullptr ? nullptr : &(*table)[index_of(key, origin)];
  }

  bool covers(std::uint64_t key, Range span, Count count) const {
    return key_ == key && leeway_.covers(span.shifted(negated_begin_), count) && witnesses_.hold();
  }

  Place place() const { return {Range::sized(-negated_begin_, size_), storage_}; }

  void set(std::uint64_t key, const Placement& placement, const DeclaredVerdict& declared) {
    // Other mappings come and go unseen.
    if (placement.storage == Storage::mapped || declared.leeway.bytes.empty()) return;
    key_ = key;
    negated_begin_ = -placement.place.begin;
    size_ = placement.place.size();
    storage_ = placement.storage;
    leeway_ = declared.leeway.within(placement.place).shifted(negated_begin_);
    witnesses_ = declared.witnesses;
    if (storage_ == Storage::heap) witnesses_.add(heap::word_of(placement.place));
  }

 private:
  static constexpr int table_bits = 8;
  using Table = std::array<Precedent, 1 << table_bits>;

  static std::size_t index_of(std::uint64_t key, Address origin) {
    constexpr int page_bits = 12;  // A site may have several buffers.
    return (key + fingerprint(origin >> page_bits)) >> (64 - table_bits);
  }

  std::uint64_t key_ = 0;
  Address negated_begin_ = 0;  // So that a leak checker does not take it for a pointer.
  Offset size_ = 0;
  Storage storage_ = Storage::mapped;
  Leeway leeway_;  // From the start of the place.
  Witnesses witnesses_;
};

}  // namespace mpisan
