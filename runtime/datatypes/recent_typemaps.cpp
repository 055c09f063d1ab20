#include "runtime/datatypes/recent_typemaps.h"

#include <array>

#include "sanitizer/base/immortal.h"

namespace mpisan {
namespace {

constexpr int slot_bits = 8;
constexpr int deepest = 4;

constinit Lock slots_lock;

TypemapPtr& slot_for(Site site, Count count, Count block_length, Offset stride) {
  static Immortal<std::array<TypemapPtr, 1 << slot_bits>> slots;
  std::uint64_t key = site.return_address;
  for (const std::uint64_t number : {count, block_length, stride}) key = key * 8191 + number;
  return (*slots)[spread(key, slot_bits)];
}

// Whether the constructor takes no arrays.
bool is_plain(Combiner combiner) {
  return combiner == Combiner::contiguous || combiner == Combiner::vector ||
         combiner == Combiner::hvector || combiner == Combiner::resized;
}

bool is_small(const Typemap& type) {
  return type.depth == 0 || (type.depth <= deepest && is_plain(type.recipe.combiner) &&
                             is_small(*type.recipe.old_type));
}

}  // namespace

TypemapPtr recall_typemap(const Construction& given, const Typemap* old_type, Site site) {
  if (!site || !is_plain(given.combiner)) return nullptr;
  const Guard guard{slots_lock};
  const TypemapPtr& type = slot_for(site, given.count, given.block_length, given.stride);
  if (!type || type->built_at != site) return nullptr;
  const Recipe& recipe = type->recipe;
  const bool is_same = recipe.combiner == given.combiner && recipe.old_type == old_type &&
                       recipe.count == given.count && recipe.block_length == given.block_length &&
                       recipe.stride == given.stride &&
                       Bounds{recipe.lower_bound, recipe.extent} == given.bounds;
  return is_same ? type : nullptr;
}

void remember_typemap(const TypemapPtr& type) {
  if (!type->built_at || !is_small(*type)) return;
  const Recipe& recipe = type->recipe;
  TypemapPtr displaced = type;
  const Guard guard{slots_lock};
  slot_for(type->built_at, recipe.count, recipe.block_length, recipe.stride).swap(displaced);
}

}  // namespace mpisan
