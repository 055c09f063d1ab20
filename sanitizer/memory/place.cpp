#include "sanitizer/memory/place.h"

#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/memory/address_space.h"
#include "sanitizer/process/imports.h"
#include "sanitizer/process/peek.h"

namespace mpisan {
namespace {

Place place_in(const Mapping& mapping) {
  // The heap's mapping is not a heap block.
  const Storage storage = mapping.storage == Storage::heap ? Storage::mapped : mapping.storage;
  return {mapping.bytes, storage, mapping.is_writable, mapping.may_be_device};
}

// A block too large to hold back is known to be free if it has been unmapped, or lies in the area
// that only malloc hands out.
bool is_still_free(const heap::FreedBlock& block, Address address) {
  if (block.is_held) return true;
  if (block.bytes.size() <= heap::most_bytes_held) return false;
  refresh_mappings();
  const auto mapping = find_mapping(address);
  if (!mapping || (mapping->storage == Storage::heap && heap::blocks_have_headers)) return true;
  heap::forget_freed(address);
  return false;
}

// A stack of unlimited size "may grow" over other mappings, which are not dead frames.
bool is_own_stack(const Mapping& mapping) { return mapping.bytes.contains(thread_stack().end - 1); }

[[gnu::noinline]] std::optional<Place> search(Address address, bool may_be_dead_frame) {
  if (const auto block = heap::find(address)) return Place{*block, Storage::heap};
  const auto freed = heap::find_freed(address);
  if (freed && is_still_free(*freed, address)) return std::nullopt;
  const auto mapping = find_mapping(address);
  if (!mapping) return std::nullopt;
  if (may_be_dead_frame && is_own_stack(*mapping) && !program_has_fibres()) return std::nullopt;
  if (mapping->storage != Storage::global && heap::find_just_before(address)) return std::nullopt;
  return place_in(*mapping);
}

}  // namespace

std::optional<Place> place_of(Address address, Address stack_limit) {
  const Range stack = thread_stack();
  if (stack.contains(stack_limit) && Range{stack_limit, stack.end}.contains(address))
    return Place{{stack_limit, stack.end}, Storage::stack};
  if (const Mapping* segment = find_recent_global(address)) return place_in(*segment);
  if (const Range block = heap::find_recent(address); !block.empty())
    return Place{block, Storage::heap};
  return search(address, stack.contains(address) && stack.contains(stack_limit));
}

Fault why_no_place(Address address) {
  if (is_near_null(address)) return {address, Fault::Cause::null};
  if (const auto freed = heap::find_freed(address); freed && is_still_free(*freed, address)) {
    return {address, Fault::Cause::freed, freed->allocated_at, freed->freed_at};
  }
  if (heap::find_just_before(address)) return {address, Fault::Cause::outside_object};
  return {address, find_mapping(address) ? Fault::Cause::out_of_scope : Fault::Cause::unmapped};
}

}  // namespace mpisan
