#include "sanitizer/typemap/build.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

#include "sanitizer/typemap/summary.h"

namespace mpisan {
namespace {

NewTypemap start(Typemap::Shape shape, Recipe&& recipe, Made made) {
  static std::atomic<std::uint64_t> last_id{0};
  // Every member has an initialiser, so clearing the memory first would be wasted.
  NewTypemap type = std::make_shared_for_overwrite<Typemap>();
  type->shape = shape;
  type->recipe = std::move(recipe);
  type->bounds = made.bounds;
  type->built_at = made.site;
  type->id = last_id.fetch_add(1, std::memory_order_relaxed) + 1;
  return type;
}

NewTypemap finish(NewTypemap type) {
  for (const TypemapPtr& child : type->children)
    type->depth = std::max(type->depth, child->depth + 1);
  if (type->depth > nesting_limit || !summarize(*type)) return nullptr;
  return type;
}

std::optional<Offset> product(Offset a, Offset b) {
  Offset result = 0;
  if (__builtin_mul_overflow(a, b, &result)) return std::nullopt;
  return result;
}

NewTypemap strided(Recipe&& recipe, Count repeats, Offset stride, Slot slot,
                   const TypemapPtr& child, Made made) {
  if (!child || repeats < 0 || slot.length < 0) return nullptr;
  NewTypemap type = start(Typemap::Shape::strided, std::move(recipe), made);
  type->blocks = {{slot.displacement, slot.length, child.get()}};
  type->children.push_back(child);
  type->repeats = repeats;
  type->stride = stride;
  return finish(std::move(type));
}

NewTypemap row(Recipe&& recipe, Count length, const TypemapPtr& old, Made made) {
  recipe.old_type = old.get();
  return strided(std::move(recipe), 1, 0, {length, 0}, old, made);
}

bool fits_a_list(Count count) {
  return count >= 0 && count <= std::numeric_limits<std::uint32_t>::max();
}

NewTypemap listed(Recipe&& recipe, std::span<const Field> fields, Made made) {
  if (!fits_a_list(std::ssize(fields))) return nullptr;
  NewTypemap type = start(Typemap::Shape::listed, std::move(recipe), made);
  std::vector<TypemapPtr>& children = type->children;
  type->blocks.reserve(fields.size());
  for (const Field& field : fields) {
    if (!field.type || field.length < 0) return nullptr;
    type->blocks.push_back({field.displacement, field.length, field.type.get()});
    // Long structs draw on few types; keeping one twice does no harm.
    const auto recent = children.end() - std::min<std::ptrdiff_t>(std::ssize(children), 8);
    if (std::find(recent, children.end(), field.type) == children.end())
      children.push_back(field.type);
  }
  return finish(std::move(type));
}

// The indexes that a subarray or darray selects along one axis: `repeats` blocks of `length`, then
// a shorter one of `tail`, all `period` apart.
struct Selection {
  Count first = 0;
  Count length = 0;
  Count repeats = 1;
  Count period = 0;
  Count tail = 0;
};

std::optional<Selection> share_of(const Axis& axis, Count coordinate) {
  if (axis.distribution == Distribution::none && axis.processes == 1)
    return Selection{0, axis.size};
  // The standard deals out an undistributed axis as one block, to the first process.
  Count length = axis.distribution == Distribution::none ? axis.size : axis.block_length;
  if (length <= 0)
    length = axis.distribution == Distribution::cyclic ? 1 : (axis.size - 1) / axis.processes + 1;
  const std::optional<Count> period = product(length, axis.processes);
  if (!period) return std::nullopt;
  const Count first = coordinate * length;
  if (first >= axis.size) return Selection{};
  const Count remaining = axis.size - first;
  if (remaining <= *period) return Selection{first, std::min(length, remaining)};
  const Count left_over = remaining % *period;
  const bool last_is_whole = left_over >= length;
  return Selection{first, length, remaining / *period + (last_is_whole ? 1 : 0), *period,
                   last_is_whole ? 0 : left_over};
}

// `selection` lies within an axis whose extent is known to fit, so nothing here overflows.
NewTypemap select(Recipe&& recipe, Selection selection, const TypemapPtr& element, Made made) {
  const Offset step = element->bounds.extent;
  const Slot slot{selection.length, selection.first * step};
  const Offset stride = selection.period * step;
  if (selection.tail == 0)
    return strided(std::move(recipe), selection.repeats, stride, slot, element, made);
  const std::array<Field, 2> fields{
      Field{1, 0, strided({Combiner::layer}, selection.repeats, stride, slot, element, made)},
      Field{selection.tail, slot.displacement + selection.repeats * stride, element}};
  return listed(std::move(recipe), fields, made);
}

// One layer for each axis, from the fastest outwards.
NewTypemap array(Recipe&& recipe, const std::vector<Selection>& selections, TypemapPtr element,
                 Made made) {
  const std::size_t rank = selections.size();
  recipe.old_type = element.get();
  for (std::size_t done = 0; element && done < rank; ++done) {
    const std::size_t axis = recipe.order == Order::fortran ? done : rank - 1 - done;
    const std::optional<Offset> extent = product(element->bounds.extent, recipe.axes[axis].size);
    if (!extent) break;
    if (done + 1 == rank) return select(std::move(recipe), selections[axis], element, made);
    element = select({Combiner::layer}, selections[axis], element, {{0, *extent}, made.site});
  }
  return nullptr;
}

}  // namespace

NewTypemap make_primitive(Primitive primitive, Recipe recipe) {
  NewTypemap type = start(Typemap::Shape::primitive, std::move(recipe), {{0, primitive.size}});
  type->primitive = primitive;
  type->true_span = {0, primitive.size};
  type->size = primitive.size;
  type->dense = true;
  if (primitive.size == 0) return type;  // MPI_LB and MPI_UB mark a place, and are no elements.
  type->elements = 1;
  type->uniform = &type->primitive;
  type->signature = Signature::of(primitive.name);
  type->alignment.modulus = primitive.alignment;
  return type;
}

NewTypemap make_pair_type(std::string_view name, std::span<const Field, 2> fields, Bounds bounds) {
  return listed({.combiner = Combiner::pair, .name = name}, fields, {bounds});
}

NewTypemap make_dup(const TypemapPtr& old, Made made) { return row({Combiner::dup}, 1, old, made); }

NewTypemap make_resized(const TypemapPtr& old, Bounds wanted, Made made) {
  return row(
      {.combiner = Combiner::resized, .lower_bound = wanted.lower_bound, .extent = wanted.extent},
      1, old, made);
}

NewTypemap make_contiguous(Count count, const TypemapPtr& old, Made made) {
  return row({.combiner = Combiner::contiguous, .count = count}, count, old, made);
}

NewTypemap make_vector(Count count, Count length, Count stride, const TypemapPtr& old, Made made) {
  const std::optional<Offset> bytes = old ? product(stride, old->bounds.extent) : std::nullopt;
  NewTypemap type = bytes ? make_hvector(count, length, *bytes, old, made) : nullptr;
  if (type) {
    type->recipe.combiner = Combiner::vector;
    type->recipe.stride = stride;
  }
  return type;
}

NewTypemap make_hvector(Count count, Count length, Offset stride, const TypemapPtr& old,
                        Made made) {
  return strided({.combiner = Combiner::hvector,
                  .old_type = old.get(),
                  .count = count,
                  .block_length = length,
                  .stride = stride},
                 count, stride, {length, 0}, old, made);
}

NewTypemap make_indexed(Combiner combiner, Count count, FunctionRef<Slot(Count)> slot_at,
                        const TypemapPtr& old, Made made) {
  if (!old || !fits_a_list(count)) return nullptr;
  NewTypemap type = start(Typemap::Shape::listed,
                          {.combiner = combiner, .old_type = old.get(), .count = count}, made);
  const Offset unit = type->is_explicit() ? 1 : old->bounds.extent;
  type->children.push_back(old);
  type->blocks.reserve(count);
  for (Count index = 0; index < count; ++index) {
    const Slot slot = slot_at(index);
    const std::optional<Offset> displacement = product(slot.displacement, unit);
    if (!displacement || slot.length < 0) return nullptr;
    type->blocks.push_back({*displacement, slot.length, old.get()});
  }
  if (count > 0 && (combiner == Combiner::indexed_block || combiner == Combiner::hindexed_block))
    type->recipe.block_length = type->blocks.front().length;
  return finish(std::move(type));
}

NewTypemap make_struct(std::span<const Field> fields, Made made) {
  return listed({.combiner = Combiner::structure, .count = std::ssize(fields)}, fields, made);
}

NewTypemap make_subarray(std::vector<Axis> axes, Order order, const TypemapPtr& old, Made made) {
  std::vector<Selection> selections;
  selections.reserve(axes.size());
  for (const Axis& axis : axes) {
    if (axis.size < 0 || axis.start < 0 || axis.subsize > axis.size - axis.start) return nullptr;
    selections.push_back({axis.start, axis.subsize});
  }
  return array({.combiner = Combiner::subarray, .order = order, .axes = std::move(axes)},
               selections, old, made);
}

NewTypemap make_darray(Count rank, std::vector<Axis> axes, Order order, const TypemapPtr& old,
                       Made made) {
  std::vector<Selection> selections(axes.size());
  // The process grid is row-major, whatever the array's order.
  Count outer_rank = rank;
  for (std::size_t index = axes.size(); index-- > 0;) {
    const Axis& axis = axes[index];
    if (rank < 0 || axis.size < 0 || axis.processes <= 0) return nullptr;
    const std::optional<Selection> share = share_of(axis, outer_rank % axis.processes);
    if (!share) return nullptr;
    selections[index] = *share;
    outer_rank /= axis.processes;
  }
  return array(
      {.combiner = Combiner::darray, .order = order, .axes = std::move(axes), .rank = rank},
      selections, old, made);
}

}  // namespace mpisan
