#pragma once

#include <optional>

#include "sanitizer/typemap/walk.h"

// ASan's shadow bytes, read and written directly. Each stands for a granule of eight bytes.
namespace mpisan::asan {

// Whether `bytes` lie in the part of the address space that has a shadow.
bool has_shadow(Range bytes);

// The shadow value of the granule of `address` as ASan set it, under any tag.
std::uint8_t untagged_value(Address address);

bool is_poisoned(Address address);
bool is_tagged(Address address);

struct Scan {
  std::optional<Address> first_poisoned;  // Tags are not poison.
  bool has_tag = false;                   // Before that byte.
};
Scan scan(Range bytes);

// Tags count: a granule is as it was once each of its tags has been removed. Whatever ASan has
// written over a tag meanwhile stays, so that it still finds a later use-after-free.
void add_tag(Range bytes, Access access);
void remove_tag(Range bytes);
void add_tag(const Run& run, Access access);
void remove_tag(const Run& run);

// Drops all tags of one granule, so that ASan can describe an error there.
void drop_tags(Address address);

}  // namespace mpisan::asan
