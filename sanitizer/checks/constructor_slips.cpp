#include "sanitizer/checks/constructor_slips.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace mpisan {
namespace {

bool has_wrapped(Offset number) { return number >= INT32_MIN && number < INT32_MIN / 2; }

std::vector<Note> wrap_notes(const Typemap& type, std::string_view what, Offset number) {
  return {{"cause",
           fmt::format("the {} {} is {} wrapped past 2^31", what, number,
                       static_cast<std::uint32_t>(number)),
           "given", type.built_at},
          {"fix", "compute it in bytes as an MPI_Aint, for a constructor that takes one"}};
}

// How far the data would reach if what was given in extents of `unit` bytes were taken as bytes.
// 0 if those numbers could not be whole elements with gaps between them.
Offset reach_in_bytes(const Typemap& type, Offset unit) {
  const Offset stride = type.stride / unit;
  Offset reach = 0;
  for (const Block& block : type.blocks) {
    const Offset displacement = block.displacement / unit;
    if (block.empty()) continue;
    if (displacement < 0 || displacement % unit != 0 || stride % unit != 0) return 0;
    reach = std::max(reach, displacement + (type.repeats - 1) * stride + block.length * unit);
  }
  return reach > type.size ? reach : 0;
}

}  // namespace

std::vector<Note> slip_in_constructor(const Typemap& whole, Offset room) {
  const Typemap* type = &whole.unwrapped();
  const Recipe& recipe = type->recipe;
  const bool is_vector = recipe.combiner == Combiner::vector;
  const bool is_in_extents = is_vector || recipe.combiner == Combiner::indexed ||
                             recipe.combiner == Combiner::indexed_block;
  const Offset unit = is_in_extents ? recipe.old_type->bounds.extent : 1;
  if (unit <= 0 || !recipe.axes.empty()) return {};

  if (has_wrapped(recipe.stride)) return wrap_notes(*type, "stride", recipe.stride);
  for (const Block& block : type->blocks)
    if (!block.empty() && has_wrapped(block.displacement / unit))
      return wrap_notes(*type, "displacement", block.displacement / unit);

  if (unit == 1) return {};
  const Offset reach = reach_in_bytes(*type, unit);
  if (reach > room || reach <= room / 2) return {};
  return {{"cause",
           fmt::format("the {} in bytes, but this constructor counts in elements of {} bytes",
                       is_vector ? "stride seems to be" : "displacements seem to be", unit),
           "given", type->built_at},
          {"fix", fmt::format("divide by {}, or use MPI_Type_create_{}", unit,
                              is_vector ? "hvector" : "hindexed")}};
}

}  // namespace mpisan
