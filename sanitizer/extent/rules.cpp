#include "sanitizer/extent/rules.h"

#include <algorithm>

namespace mpisan {
namespace {

// Bounds under construction, which remember an overflow.
class Tally {
 public:
  Tally() = default;
  explicit Tally(const Opinion& opinion) : opinion_(opinion), is_empty_(false) {}

  bool is_resized() const { return opinion_.is_resized; }
  Offset extent() { return subtract(opinion_.upper_bound, opinion_.lower_bound); }

  Tally& repeat(Count count, Offset stride) {
    Offset last = 0;
    overflowed_ |= __builtin_mul_overflow(count - 1, stride, &last);
    add_to(stride < 0 ? opinion_.lower_bound : opinion_.upper_bound, last);
    return *this;
  }

  Tally& shift(Offset by) {
    add_to(opinion_.lower_bound, by);
    add_to(opinion_.upper_bound, by);
    return *this;
  }

  void align_to(Offset alignment) { opinion_.alignment = std::max(opinion_.alignment, alignment); }

  void widen(const Tally& part) {
    const Opinion& other = part.opinion_;
    opinion_.lower_bound =
        is_empty_ ? other.lower_bound : std::min(opinion_.lower_bound, other.lower_bound);
    opinion_.upper_bound =
        is_empty_ ? other.upper_bound : std::max(opinion_.upper_bound, other.upper_bound);
    align_to(other.alignment);
    overflowed_ |= part.overflowed_;
    is_empty_ = false;
  }

  // The standard's markers: once any part was resized, only the resized parts count.
  void widen_by_markers(const Tally& part) {
    if (part.is_resized() && !is_resized()) is_empty_ = true;
    opinion_.is_resized |= part.is_resized();
    if (part.is_resized() == is_resized()) widen(part);
    align_to(part.opinion_.alignment);
  }

  // The standard's epsilon.
  void pad() {
    const Offset excess = extent() % opinion_.alignment;
    if (excess != 0) add_to(opinion_.upper_bound, opinion_.alignment - excess);
  }

  Tally& resize(Offset lower_bound, Offset extent) {
    opinion_.lower_bound = opinion_.upper_bound = lower_bound;
    opinion_.is_resized = true;
    add_to(opinion_.upper_bound, extent);
    return *this;
  }

  Tally& resize_to_array(const std::vector<Axis>& axes) {
    Offset whole = extent();
    for (const Axis& axis : axes) overflowed_ |= __builtin_mul_overflow(whole, axis.size, &whole);
    return resize(0, whole);
  }

  std::optional<Opinion> result() {
    extent();
    return overflowed_ ? std::nullopt : std::optional{opinion_};
  }

 private:
  void add_to(Offset& bound, Offset more) {
    overflowed_ |= __builtin_add_overflow(bound, more, &bound);
  }
  Offset subtract(Offset a, Offset b) {
    overflowed_ |= __builtin_sub_overflow(a, b, &a);
    return a;
  }

  Opinion opinion_;
  bool is_empty_ = true;
  bool overflowed_ = false;
};

using Whose = Opinion ExtentReview::*;

// What all rules agree on: predefined types, and constructors that copy or set the bounds.
std::optional<Tally> settled(const Typemap& type, Whose whose) {
  const Recipe& recipe = type.recipe;
  switch (recipe.combiner) {
    case Combiner::named:
    case Combiner::pair:
    case Combiner::f90_integer:
    case Combiner::f90_real:
    case Combiner::f90_complex:
      return Tally{{0, type.bounds.extent, type.alignment.modulus}};
    case Combiner::dup:
      return Tally{recipe.old_type->review.*whose};
    case Combiner::resized:
      return Tally{recipe.old_type->review.*whose}.resize(recipe.lower_bound, recipe.extent);
    case Combiner::subarray:
    case Combiner::darray:
      return Tally{recipe.old_type->review.*whose}.resize_to_array(recipe.axes);
    default:
      return std::nullopt;
  }
}

Tally tally_of(const Block& block, Whose whose) {
  const Opinion& child = block.child->review.*whose;
  return Tally{child}.repeat(block.length, child.extent()).shift(block.displacement);
}

bool is_left_out(const Typemap& type, const Block& block) {
  return type.repeats == 0 || block.length == 0;
}

// Sees through constructors that make one copy of their old type, in place.
const Typemap& sole_copy_of(const Typemap* type) {
  while (type->recipe.old_type != nullptr && type->recipe.combiner != Combiner::resized &&
         type->recipe.axes.empty() && type->blocks.size() == 1 && type->repeats == 1 &&
         type->blocks.front().length == 1 && type->blocks.front().displacement == 0)
    type = type->recipe.old_type;
  return *type;
}

// As MPICH tells types apart: MPI_DOUBLE and MPI_REAL8 are one.
bool has_several_types(const Typemap& type) {
  if (type.children.size() < 2) return false;
  const Typemap& first = sole_copy_of(type.children.front().get());
  return std::any_of(type.children.begin(), type.children.end(), [&](const TypemapPtr& child) {
    const Typemap& other = sole_copy_of(child.get());
    if (first.depth > 0 || other.depth > 0) return &first != &other;
    return first.size != other.size ||
           first.review.mpich.alignment != other.review.mpich.alignment ||
           first.primitive.representation != other.primitive.representation;
  });
}

}  // namespace

// Bounds follow from the basic elements alone, unless there are markers.
std::optional<Opinion> bounds_by_standard(const Typemap& type) {
  if (auto tally = settled(type, &ExtentReview::standard)) return tally->result();
  Tally whole{{type.true_span.begin, type.true_span.end, type.alignment.modulus}};
  whole.pad();
  for (const Block& block : type.blocks)
    if (!is_left_out(type, block) && block.child->review.standard.is_resized)
      whole.widen_by_markers(
          tally_of(block, &ExtentReview::standard).repeat(type.repeats, type.stride));
  return whole.result();
}

// It pads after each block, and counts the bounds of parts that are padded or hold no data.
std::optional<Opinion> bounds_in_open_mpi(const Typemap& type) {
  if (auto tally = settled(type, &ExtentReview::open_mpi)) return tally->result();
  Tally whole;
  const Combiner combiner = type.recipe.combiner;
  if (type.size == 0 && (combiner == Combiner::contiguous || combiner == Combiner::indexed ||
                         combiner == Combiner::hindexed))
    return whole.result();
  for (const Block& block : type.blocks) {
    if (is_left_out(type, block)) continue;
    Tally part = tally_of(block, &ExtentReview::open_mpi);
    // Internally, a stride of -1 stands for "the block's own extent".
    whole.widen_by_markers(
        part.repeat(type.repeats, type.stride == -1 ? part.extent() : type.stride));
    if (!whole.is_resized()) whole.pad();
  }
  return whole.result();
}

// With yaksa, its default engine, it has no markers and pads only a struct of several types.
std::optional<Opinion> bounds_in_mpich(const Typemap& type) {
  if (type.primitive.name == "MPI_REAL16" || type.primitive.name == "MPI_COMPLEX32")
    return Opinion{0, type.size, 1};  // It knows no alignment for these.
  if (auto tally = settled(type, &ExtentReview::mpich)) {
    std::optional<Opinion> opinion = tally->result();
    if (opinion && type.recipe.combiner == Combiner::darray && type.size == 0)
      opinion->alignment = 1;
    return opinion;
  }

  const Combiner combiner = type.recipe.combiner;
  // Where one block length serves for all, a length of 0 still leaves the blocks' places.
  const bool keeps_empty_blocks =
      type.shape == Typemap::Shape::strided
          ? combiner != Combiner::contiguous
          : combiner == Combiner::indexed_block || combiner == Combiner::hindexed_block;
  Tally whole;
  if (keeps_empty_blocks ? type.repeats == 0 || type.recipe.old_type->size == 0 : type.size == 0)
    return whole.result();
  for (const Block& block : type.blocks) {
    if (block.length == 0 && !keeps_empty_blocks) continue;
    Tally part = tally_of(block, &ExtentReview::mpich);
    whole.widen(part.repeat(type.repeats, type.stride));
  }
  if (has_several_types(type)) whole.pad();
  return whole.result();
}

}  // namespace mpisan
