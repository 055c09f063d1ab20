#include "sanitizer/shadow/asan_granules.h"

#include "sanitizer/base/sparse_array.h"
#include "sanitizer/shadow/asan_hooks.h"

namespace mpisan::asan {
namespace {

constexpr Offset granule_size = 1 << granule_bits;

// Eight shadow bytes at once. Volatile accesses keep the compiler from calling memset, whose
// interceptor would look for the shadow's own shadow.
using Word [[gnu::may_alias, gnu::aligned(1)]] = std::uint64_t;
constexpr Offset word_size = sizeof(Word);
constexpr Word repeated(std::uint8_t value) { return value * 0x0101010101010101ULL; }

volatile std::uint8_t& value_of(Address granule) {
  return *pointer_to<std::uint8_t>(granule + static_cast<Address>(mpisan_asan_shadow_offset));
}
volatile Word& word_at(Address granule) {
  return *reinterpret_cast<volatile Word*>(&value_of(granule));
}

Range granules_of(Range bytes) {
  return {bytes.begin >> granule_bits, ((bytes.end - 1) >> granule_bits) + 1};
}

std::uint8_t untagged(std::uint8_t value) { return is_tag(value) ? value & tag_length : value; }

// For each granule with `tag_shared`, its tags beyond the first.
constinit SparseArray<std::uint32_t, address_bits - granule_bits> extra_tags;

std::uint8_t tag_for(Access access) { return access == Access::write ? tag | tag_receive : tag; }

void add_tag(Address granule, std::uint8_t new_tag) {
  const std::uint8_t value = value_of(granule);
  if (value < granule_size) [[likely]] {
    value_of(granule) = value | new_tag;
  } else if (std::uint32_t* extra = is_tag(value) ? extra_tags.find_or_make(granule) : nullptr) {
    *extra = (value & tag_shared) != 0 ? *extra + 1 : 1;
    value_of(granule) = value | new_tag | tag_shared;
  }
}

void remove_tag(Address granule) {
  const std::uint8_t value = value_of(granule);
  if (!is_tag(value)) return;
  if ((value & tag_shared) == 0) [[likely]] {
    value_of(granule) = value & tag_length;
  } else if (--*extra_tags.find(granule) == 0) {
    value_of(granule) = value & ~tag_shared;
  }
}

// Visits the granules of a column's or a face's pieces in one tight loop. False for other runs.
bool for_each_lone_granule(const Run& run, const auto& visit) {
  if (run.stride % granule_size != 0 || granules_of(run.piece(0)).size() != 1) return false;
  Address granule = run.begin >> granule_bits;
  const Offset step = run.stride >> granule_bits;
  for (Count left = run.repeats; left > 0; --left, granule += step) visit(granule);
  return true;
}

}  // namespace

bool has_shadow(Range bytes) {
  const auto shadow_begin = static_cast<Address>(mpisan_asan_shadow_offset);
  // The stack is at the top of the address space, whose width differs between systems.
  static const Address limit = Address{1}
                               << (64 - __builtin_clzll(address_of(__builtin_frame_address(0))));
  const Range shadow{shadow_begin, shadow_begin + (limit >> granule_bits)};
  return Range{0, limit}.contains(bytes) && !shadow.overlaps(bytes);
}

std::uint8_t untagged_value(Address address) { return untagged(value_of(address >> granule_bits)); }

bool is_poisoned(Address address) {
  const auto value = static_cast<std::int8_t>(untagged_value(address));
  return value != 0 && address % granule_size >= value;
}

bool is_tagged(Address address) { return is_tag(value_of(address >> granule_bits)); }

Scan scan(Range bytes) {
  Scan result;
  const Range granules = granules_of(bytes);
  for (Address granule = granules.begin; granule < granules.end;) {
    if (granule + word_size <= granules.end) {
      const Word word = word_at(granule);
      if (word == 0 || (word & ~repeated(tag_receive | tag_shared)) == repeated(tag)) {
        result.has_tag |= word != 0;
        granule += word_size;
        continue;
      }
    }
    result.has_tag |= is_tag(value_of(granule));
    const Range part = Range::sized(granule << granule_bits, granule_size).intersection(bytes);
    if (is_poisoned(part.end - 1)) {
      Address first = part.begin;
      while (first < part.end - 1 && !is_poisoned(first)) ++first;
      result.first_poisoned = first;
      break;
    }
    ++granule;
  }
  return result;
}

void add_tag(Range bytes, Access access) {
  const std::uint8_t new_tag = tag_for(access);
  const Range granules = granules_of(bytes);
  for (Address granule = granules.begin; granule < granules.end;) {
    if (granule + word_size <= granules.end && word_at(granule) == 0) {
      word_at(granule) = repeated(new_tag);
      granule += word_size;
    } else {
      add_tag(granule++, new_tag);
    }
  }
}

void remove_tag(Range bytes) {
  const Range granules = granules_of(bytes);
  for (Address granule = granules.begin; granule < granules.end;) {
    if (granule + word_size <= granules.end &&
        (word_at(granule) & ~repeated(tag_receive)) == repeated(tag)) {
      word_at(granule) = 0;
      granule += word_size;
    } else {
      remove_tag(granule++);
    }
  }
}

[[gnu::flatten]] void add_tag(const Run& run, Access access) {
  const std::uint8_t new_tag = tag_for(access);
  if (for_each_lone_granule(run, [&](Address granule) { add_tag(granule, new_tag); })) return;
  for (Count index = 0; index < run.repeats; ++index) add_tag(run.piece(index), access);
}

[[gnu::flatten]] void remove_tag(const Run& run) {
  if (for_each_lone_granule(run, [](Address granule) { remove_tag(granule); })) return;
  for (Count index = 0; index < run.repeats; ++index) remove_tag(run.piece(index));
}

void drop_tags(Address address) { value_of(address >> granule_bits) = untagged_value(address); }

}  // namespace mpisan::asan
