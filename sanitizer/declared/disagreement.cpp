#include "sanitizer/declared/disagreement.h"

#include <cstddef>
#include <cstdlib>
#include <limits>

#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Cause = Disagreement::Cause;
using TypeKind = DeclaredType::Kind;

bool is_struct(const Typemap& type) {
  return type.unwrapped().recipe.combiner == Combiner::structure;
}

bool fits(const Region& region, const DeclaredArray& declared) {
  const std::optional<Misfit> misfit = first_misfit(region, declared);
  return !misfit || misfit->fit != Fit::differs;
}

struct BadStep {
  Cause cause;
  const Typemap* type;
  Address start;
  Offset step;
};

// A part of the datatype that suits one record, but is repeated at another distance than they are.
std::optional<BadStep> find_bad_step(const Typemap& type, Address origin, bool is_repeated,
                                     const DeclaredArray& records) {
  const Offset size = records.element->size;
  const Combiner combiner = type.recipe.combiner;
  if (type.shape == Typemap::Shape::primitive || type.size == 0) return std::nullopt;
  std::optional<BadStep> own;
  if (is_repeated && type.bounds.extent % size != 0 && fits({origin, 1, &type}, records))
    own = BadStep{Cause::extent, &type, origin, type.bounds.extent};
  if (combiner == Combiner::structure || combiner == Combiner::pair ||
      (own && combiner == Combiner::resized))
    return own;
  const Block& block = type.blocks.front();
  if (block.empty()) return own;
  const Address inside = origin + block.displacement;
  const bool places_by_bytes = combiner == Combiner::hvector || type.is_explicit();
  const bool repeats_child =
      block.length > 1 || (!places_by_bytes && type.size > block.child->size);
  if (auto inner = find_bad_step(*block.child, inside, repeats_child, records)) return inner;
  if (type.shape == Typemap::Shape::strided && type.repeats > 1 && type.stride % size != 0 &&
      fits({inside, block.length, block.child}, records) && !fits({origin, 1, &type}, records))
    return BadStep{Cause::stride, &type, origin, type.stride};
  return own;
}

// Where all members are of one type, every element finds a member that suits it. But a struct
// datatype that is no whole fraction of the record takes other members from each record.
bool drifts(const BadStep& step, const DeclaredArray& records) {
  return step.cause == Cause::extent && is_struct(*step.type) && step.step != 0 &&
         records.element->size % step.step != 0 &&
         step.type->true_span.size() <= records.element->size;
}

bool is_same_type(const Primitive& left, const Primitive& right) {
  return left.representation == right.representation && left.size == right.size;
}

// The member nearest to a misplaced element that suits it, and that the datatype leaves out.
void find_meant_member(const DeclaredType& type, Address start, const Region& region,
                       Disagreement& found) {
  const DeclaredType& element = type.innermost();
  if (element.kind == TypeKind::record && !element.owns_outside_memory) {
    for (const DeclaredType::Member& member : element.members)
      if (member.type->size > 0)
        find_meant_member(*member.type, start + member.offset, region, found);
    return;
  }
  if (element.kind == TypeKind::opaque || element.kind == TypeKind::character ||
      element.kind == TypeKind::pointer || !found.declared.bytes.contains(start) ||
      fit_of(*found.primitive, start, found.declared) == Fit::differs ||
      (found.member && std::abs(*found.member - found.address) < std::abs(start - found.address)))
    return;
  const auto there = first_element_touching(region, Range::sized(start, 1));
  if (!there || there->bytes.begin != start || !is_same_type(*there->type, *found.primitive))
    found.member = start;
}

// Tells a wrong offset from a wrong type.
void blame_member(const Region& region, Disagreement& found) {
  const Leaf leaf = found.declared.leaf_at(found.address);
  const bool is_misplaced = leaf.type == nullptr || leaf.bytes.begin != found.address;
  if (!region.type->has_explicit_parts || stands_for_bytes(*found.primitive)) return;
  if (leaf.type != nullptr && leaf.type->owns_outside_memory) return;
  const bool is_real = found.primitive->representation == Representation::floating;
  // At a member's start, an integer for an integer or a real for a real is just the wrong width.
  if (!is_misplaced &&
      (leaf.type->kind == TypeKind::pointer || is_real == (leaf.type->kind == TypeKind::floating)))
    return;
  find_meant_member(*found.declared.element, found.declared.element_start(found.address), region,
                    found);
  if (is_misplaced || found.member) found.cause = Cause::member_offset;
}

// A pointer may be to a header, a base class or a first member, with a struct datatype that goes
// on to describe the rest of the memory; or the transfer may be of the payload after a header.
bool may_describe_more_than_pointee(const Transfer& transfer, const Variable& variable,
                                    const Disagreement& found) {
  const Address second = variable.bytes.begin + variable.element->size;
  if (!variable.is_pointee || found.address < second || found.cause == Cause::extent ||
      found.cause == Cause::stride)
    return false;
  const Range first_copy = transfer.region.type->true_span.shifted(transfer.region.origin);
  if (variable.element->kind == TypeKind::record && first_copy.begin >= second) {
    const Offset size = variable.element->size;
    const bool follows_header =
        first_copy.begin < second + std::max<Offset>(size, alignof(std::max_align_t));
    return follows_header ||
           (transfer.region.type->uniform != nullptr && transfer.region.size() > size);
  }
  return transfer.region.type->has_explicit_parts && found.address > first_copy.begin;
}

// Whether the distance between the datatype's repeats is at fault. `found` has the first element
// that differs, if there is one.
bool blame_step(const Transfer& transfer, const Variable& variable, Range span,
                Disagreement& found) {
  const Region& region = transfer.region;
  const Offset lowest = region.type->true_span.begin;
  const bool differs = found.primitive != nullptr && found.cause == Cause::representation;
  // A block of a v collective was put in its place by the extent, counted from the buffer.
  const bool is_displaced = transfer.steps_by_extent && region.origin != transfer.buffer &&
                            variable.bytes.contains(transfer.buffer + lowest);
  const Address start = is_displaced ? transfer.buffer : region.origin;
  const bool spans_records = found.declared.element_start(span.end - 1) > start + lowest;
  if (!spans_records || (differs && stands_for_bytes(*found.primitive))) return false;
  const auto step =
      find_bad_step(*region.type, start, region.count > 1 || is_displaced, found.declared);
  if (!step || !(differs || drifts(*step, found.declared))) return false;
  if (!differs) {
    const Address second = step->start + step->step + step->type->true_span.begin;
    const auto element = first_element_touching(region, {second, span.end});
    if (!element) return false;
    found.primitive = element->type;
    found.address = element->bytes.begin;
  }
  found.cause = step->cause;
  found.stepping = step->type;
  found.start = step->start;
  found.step = step->step;
  return true;
}

std::optional<Disagreement> compare_elements(const Transfer& transfer, const Variable& variable) {
  const Region& region = transfer.region;
  const std::optional<Range> reach = region.type->span_of(region.count);
  if (variable.element->size <= 0 || !reach) return std::nullopt;
  const Range span = reach->shifted(region.origin).intersection(variable.bytes);
  if (span.empty()) return std::nullopt;
  const DeclaredArray whole{variable.element, variable.bytes};
  Disagreement found{.declared = whole.narrowed_to(span)};
  if (const std::optional<Misfit> misfit = first_misfit(region, whole)) {
    found.cause = misfit->fit == Fit::differs ? Cause::representation : Cause::signedness;
    found.primitive = misfit->primitive;
    found.address = misfit->address;
  }
  const bool is_record = found.declared.element->kind == TypeKind::record;
  if (is_record && !blame_step(transfer, variable, span, found) && found.primitive != nullptr &&
      found.cause == Cause::representation)
    blame_member(region, found);
  if (found.primitive == nullptr || may_describe_more_than_pointee(transfer, variable, found) ||
      (found.cause == Cause::signedness && transfer.role == Transfer::Role::argument))
    return std::nullopt;
  return found;
}

// A subarray suits an array if each of its dimensions steps as one of the array's does. The
// slowest size steps over nothing, and a subarray of a higher rank is a way to divide rows.
// Empty if the variable's shape has no say.
std::optional<bool> suits_shape(const Typemap& subarray, const Variable& variable) {
  const std::vector<Dimension>& shape = variable.shape;
  if (shape.size() < 2 || variable.element->size <= 0) return std::nullopt;
  const std::vector<Axis>& axes = subarray.recipe.axes;
  const auto is_declared_stride = [&](Offset wanted) {
    Offset stride = variable.element->size;
    for (auto dimension = shape.rbegin(); stride < wanted && dimension != shape.rend(); ++dimension)
      stride *= dimension->length;
    return stride == wanted;
  };
  Offset slab = variable.element->size;
  std::size_t rank = 0;
  for (; rank < shape.size() && slab < subarray.bounds.extent; ++rank) {
    const Count length = shape[shape.size() - 1 - rank].length;
    if (length == 0 && rank + 1 < shape.size()) return std::nullopt;
    if (__builtin_mul_overflow(slab, length, &slab)) return std::nullopt;
  }
  if (axes.size() > rank) return true;
  Offset stride = subarray.recipe.old_type->bounds.extent;
  for (std::size_t index = 0; index + 1 < axes.size(); ++index) {
    stride *= axes[subarray.recipe.order == Order::c ? axes.size() - 1 - index : index].size;
    if (!is_declared_stride(stride)) return false;
  }
  return true;
}

std::optional<Disagreement> compare_shapes(const Transfer& transfer, const Variable& variable) {
  const Typemap* subarray = &transfer.region.type->unwrapped();
  if (subarray->recipe.combiner != Combiner::subarray ||
      variable.element->kind == TypeKind::character)
    return std::nullopt;
  if (suits_shape(*subarray, variable).value_or(true)) return std::nullopt;
  for (const Variable& alias : variable.aliases) {
    // A dummy argument reshapes the array, even where its bounds are lost.
    const bool reshapes = alias.language == Language::fortran && alias.shape.size() > 1;
    if (suits_shape(*subarray, alias).value_or(reshapes)) return std::nullopt;
  }
  return Disagreement{
      .cause = Cause::shape, .declared = {variable.element, variable.bytes}, .stepping = subarray};
}

}  // namespace

std::optional<Disagreement> find_disagreement(const Transfer& transfer, const Variable& variable) {
  if (variable.is_type_in_doubt || transfer.region.type->depth > max_compared_depth)
    return std::nullopt;
  // A binding makes arrays of its own for some arguments.
  if (variable.is_inferred && transfer.role == Transfer::Role::argument) return std::nullopt;
  const std::optional<Disagreement> found = compare_elements(transfer, variable);
  if (!found) return compare_shapes(transfer, variable);
  for (const Variable& alias : variable.aliases) {
    const std::optional<Disagreement> other = compare_elements(transfer, alias);
    if (!other || (other->cause == Cause::signedness && found->cause != Cause::signedness))
      return std::nullopt;
  }
  return found;
}

Count agreeing_copies(const Typemap& type, Address origin, const DeclaredArray& array) {
  constexpr Offset far = Offset{1} << 50;
  const Offset extent = type.bounds.extent;
  if (extent <= 0 || extent > far || type.true_span.size() > far || type.depth > max_compared_depth)
    return 0;
  const DeclaredArray endless{array.element, Range::sized(array.bytes.begin, 4 * far)};
  if (first_misfit({origin, far / extent, &type}, endless))
    return first_misfit({origin, 1, &type}, endless) ? 0 : 1;
  const bool may_drift =
      array.element->kind == TypeKind::record && find_bad_step(type, origin, true, endless);
  return may_drift ? 1 : std::numeric_limits<Count>::max();
}

}  // namespace mpisan
