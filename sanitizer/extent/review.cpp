#include "sanitizer/extent/review.h"

#include <algorithm>

#include "sanitizer/extent/rules.h"

namespace mpisan {
namespace {

bool is_array(const Typemap& type) {
  return type.recipe.combiner == Combiner::subarray || type.recipe.combiner == Combiner::darray;
}

// Whether the block's data would lie elsewhere if its child had another extent.
bool is_placed_by_extent(const Typemap& type, const Block& block) {
  if (block.length > 1) return true;
  if (type.recipe.combiner == Combiner::vector) return type.repeats > 1;
  return !type.is_explicit() && block.displacement != 0;
}

const Typemap* dispute_within(const Typemap& part, bool placed_by_extent) {
  if (part.review.disputed_part != nullptr) return part.review.disputed_part;
  return placed_by_extent && part.review.is_disputed ? &part : nullptr;
}

const Typemap* find_disputed_part(const Typemap& type) {
  if (type.size == 0) return nullptr;
  if (is_array(type)) return dispute_within(*type.recipe.old_type, true);
  for (const Block& block : type.blocks) {
    if (block.empty()) continue;
    if (const Typemap* part = dispute_within(*block.child, is_placed_by_extent(type, block)))
      return part;
  }
  return nullptr;
}

// MPI_LB and MPI_UB left the standard, so it has no opinion of what is built with them.
bool has_known_parts(const Typemap& type) {
  if (type.shape == Typemap::Shape::primitive) return type.size > 0;
  if (type.recipe.combiner == Combiner::resized) return true;
  if (is_array(type)) return type.recipe.old_type->review.is_complete;
  return std::all_of(type.children.begin(), type.children.end(),
                     [](const TypemapPtr& child) { return child->review.is_complete; });
}

}  // namespace

bool ignores_stride(const Typemap& type) {
  const ExtentReview& review = type.review;
  return type.stride == -1 && type.repeats > 1 && type.size > 0 && !is_array(type) &&
         type.bounds.lower_bound == review.open_mpi.lower_bound &&
         type.bounds.lower_bound > review.mpich.lower_bound &&
         type.bounds.lower_bound > review.standard.lower_bound;
}

void review_extent(Typemap& type) {
  ExtentReview& review = type.review;
  review.disputed_part = find_disputed_part(type);
  if (!has_known_parts(type)) return;
  const std::optional<Opinion> standard = bounds_by_standard(type);
  const std::optional<Opinion> open_mpi = bounds_in_open_mpi(type);
  const std::optional<Opinion> mpich = bounds_in_mpich(type);
  if (!standard || !open_mpi || !mpich) return;

  review.is_complete = true;
  review.standard = *standard;
  review.open_mpi = *open_mpi;
  review.mpich = *mpich;
  const Offset extent = standard->extent();
  review.is_disputed =
      type.bounds.extent != extent || open_mpi->extent() != extent || mpich->extent() != extent;
  if (review.disputed_part == nullptr && ignores_stride(type)) review.disputed_part = &type;
}

}  // namespace mpisan
