#include "sanitizer/extent/extent_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "sanitizer/extent/review.h"
#include "sanitizer/extent/rules.h"
#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

Bounds bounds_of(const Opinion& opinion) { return {opinion.lower_bound, opinion.extent()}; }

std::string to_text(Bounds bounds) {
  if (bounds.lower_bound == 0) return fmt::format("{}", bounds.extent);
  return fmt::format("{} (lower bound {})", bounds.extent, bounds.lower_bound);
}

bool has_member(const Typemap& type, bool (*matches)(const Block&)) {
  return std::any_of(type.blocks.begin(), type.blocks.end(),
                     [&](const Block& block) { return block.length > 0 && matches(block); });
}

std::string_view cause_of(const Typemap& type) {
  const Offset open_mpi = type.review.open_mpi.extent();
  const Offset mpich = type.review.mpich.extent();
  const Offset standard = type.review.standard.extent();
  if (type.stride == -1) return "Open MPI takes a stride of -1 byte for no stride at all";
  if (open_mpi == standard && mpich == standard) return "this library computes the extent wrongly";
  if (type.blocks.size() == 1 && type.blocks.front().child->review.is_disputed)
    return "its bounds follow from those of its old type, which are in dispute";
  if (has_member(type, [](const Block& block) { return block.child->size == 0; }))
    return "the libraries count a part that holds no data towards the bounds; the standard does "
           "not";
  if (has_member(type, [](const Block& block) { return block.child->review.standard.is_resized; }))
    return "by the standard and in Open MPI, resized members alone set the bounds; MPICH counts "
           "all members, and pads a struct to its alignment";
  if (type.children.size() == 1 && mpich != standard)
    return "the standard pads every extent to the elements' alignment; MPICH pads only that of a "
           "struct of several types";
  if (mpich == standard)
    return "Open MPI pads the extent after each block, and these are not in ascending order";
  return "the libraries pad the parts and the whole differently from the standard";
}

std::string use_of(const Transfer& transfer, const Typemap& disputed) {
  const std::string_view argument = transfer.argument;
  if (ignores_stride(disputed))
    return fmt::format("the library moves the wrong bytes of {}", argument);
  if (&disputed != transfer.region.type)
    return fmt::format("the datatype of {} places its data by that part's extent", argument);
  if (transfer.region.count > 1)
    return fmt::format("the {} elements of {} lie one extent apart", transfer.region.count,
                       argument);
  return fmt::format("this call steps through {} by the extent", argument);
}

// For a struct of members measured from its start, the size that a C compiler would give it.
Bounds likely_bounds(const Typemap& type) {
  const Offset alignment = type.alignment.modulus;
  const Range data = type.true_span;
  if (type.recipe.combiner != Combiner::structure || data.begin < 0 || data.begin > data.size())
    return bounds_of(type.review.standard);
  Offset end = data.end;
  if (type.review.standard.is_resized) end = std::max(end, type.review.standard.upper_bound);
  return {0, end + (-end & (alignment - 1))};
}

std::string fix_for(const Typemap& type) {
  if (ignores_stride(type)) return "list the blocks with MPI_Type_create_hindexed instead";
  const Bounds bounds = likely_bounds(type);
  return fmt::format(
      "state the distance from one element to the next, as in "
      "MPI_Type_create_resized(datatype, {}, {}, &resized), and use the result",
      bounds.lower_bound, bounds.extent);
}

std::string headline_for(Kind kind, const Typemap& type) {
  const ExtentReview& review = type.review;
  if (kind == Kind::library_extent)
    return fmt::format("this MPI library gives the datatype extent {}, but the standard says {}",
                       to_text(type.bounds), to_text(bounds_of(review.standard)));
  if (review.open_mpi.extent() != review.mpich.extent())
    return fmt::format("the datatype's extent is {} in Open MPI but {} in MPICH",
                       review.open_mpi.extent(), review.mpich.extent());
  return fmt::format("the datatype's extent is {} here but {} in Open MPI and MPICH",
                     type.bounds.extent, review.mpich.extent());
}

}  // namespace

// Where the two libraries differ, that matters more to the user than which of them is right.
Kind kind_of_dispute(const Typemap& disputed) {
  const ExtentReview& review = disputed.review;
  const Offset extent = disputed.bounds.extent;
  if (ignores_stride(disputed)) return Kind::library_extent;
  if (extent == review.standard.extent()) return Kind::nonportable_extent;
  const bool is_open_mpis = extent == review.open_mpi.extent();
  const bool is_mpichs = extent == review.mpich.extent();
  return is_open_mpis != is_mpichs ? Kind::nonportable_extent : Kind::library_extent;
}

Finding describe_dispute(const Transfer& transfer, const Typemap& disputed) {
  const Kind kind = kind_of_dispute(disputed);
  const ExtentReview& review = disputed.review;
  Finding finding{kind, Severity::warning, headline_for(kind, disputed)};
  if (&disputed != transfer.region.type)
    finding.notes.push_back({"part", to_text(disputed), "built", disputed.built_at});
  finding.notes.push_back(
      {"extent",
       fmt::format("{} in this library; {} by the standard, {} in Open MPI, {} in MPICH",
                   to_text(disputed.bounds), to_text(bounds_of(review.standard)),
                   to_text(bounds_of(review.open_mpi)), to_text(bounds_of(review.mpich)))});
  finding.notes.push_back({"use", use_of(transfer, disputed)});
  finding.notes.push_back({"cause", std::string{cause_of(disputed)}});
  finding.notes.push_back({"fix", fix_for(disputed)});
  return finding;
}

}  // namespace mpisan
