#include "tests/typemap/samples.h"

namespace mpisan::samples {
namespace {

NewTypemap random_list(Dice& dice, const TypemapPtr& old) {
  const bool in_bytes = dice.one_in(2);
  std::vector<Slot> slots(dice.roll(0, 5));
  for (Slot& slot : slots) slot = {dice.roll(0, 3), dice.roll(-4, 12) * (in_bytes ? 4L : 1L)};
  return make_indexed(in_bytes ? Combiner::hindexed : Combiner::indexed, std::ssize(slots),
                      [&](Count index) { return slots[index]; }, old, {});
}

NewTypemap random_struct(Dice& dice, int depth) {
  std::vector<Field> fields(depth == 1 && dice.one_in(8) ? 70 : dice.roll(1, 4));
  Offset next = 0;
  for (Field& field : fields) {
    field = {dice.roll(0, 2), dice.one_in(4) ? dice.roll(-16, 48) : next,
             random_typemap(dice, depth - 1)};
    next = field.displacement + field.length * field.type->bounds.extent;
  }
  return make_struct(fields, {});
}

NewTypemap random_array(Dice& dice, const TypemapPtr& old) {
  std::vector<Axis> axes(dice.roll(1, 3));
  int processes = 1;
  for (Axis& axis : axes) {
    const int size = dice.roll(1, 5);
    const int subsize = dice.roll(1, std::min(size, 2));
    axis = {size, subsize, dice.roll(0, size - subsize), Distribution::cyclic, dice.roll(1, 2), 2};
    processes *= 2;
  }
  return dice.one_in(2) ? make_subarray(axes, Order::c, old, {})
                        : make_darray(dice.roll(0, processes - 1), axes, Order::fortran, old, {});
}

NewTypemap random_derived(Dice& dice, int depth) {
  const int choice = dice.roll(0, 6);
  if (choice <= 1) return random_struct(dice, depth);
  const TypemapPtr old = random_typemap(dice, depth - 1);
  const int count = dice.one_in(20) ? 0 : dice.roll(1, 4);
  const int length = dice.roll(1, 2);
  switch (choice) {
    case 2:
      return make_contiguous(count, old, {});
    case 3:
      return make_vector(count, length, dice.roll(-4, 6), old, {});
    case 4:
      return make_hvector(count, length, dice.roll(-24, 40), old, {});
    case 5:
      return random_list(dice, old);
    default:
      return random_array(dice, old);
  }
}

void flatten_copy(const Typemap& type, Address origin, Element& next, std::vector<Element>& into) {
  if (type.shape == Typemap::Shape::primitive) {
    next.bytes = Range::sized(origin, type.size);
    next.type = &type.primitive;
    into.push_back(next);
    ++next.ordinal;
    return;
  }
  const bool names_member = type.recipe.combiner == Combiner::structure && !next.member;
  for (Count repeat = 0; repeat < type.repeats; ++repeat) {
    for (const Block& block : type.blocks) {
      if (names_member) next.member = &block - type.blocks.data();
      const Address first = origin + repeat * type.stride + block.displacement;
      for (Count index = 0; index < block.length; ++index)
        flatten_copy(*block.child, first + index * block.child->bounds.extent, next, into);
    }
  }
  if (names_member) next.member.reset();
}

void append(Range bytes, std::vector<Address>& into) {
  for (Address byte = bytes.begin; byte < bytes.end; ++byte) into.push_back(byte);
}

}  // namespace

const TypemapPtr& character() {
  static const TypemapPtr type = make_primitive({"MPI_CHAR", Representation::character, 1, 1});
  return type;
}

const TypemapPtr& integer() {
  static const TypemapPtr type = make_primitive({"MPI_INT", Representation::signed_integer, 4, 4});
  return type;
}

const TypemapPtr& real() {
  static const TypemapPtr type = make_primitive({"MPI_DOUBLE", Representation::floating, 8, 8});
  return type;
}

TypemapPtr random_typemap(Dice& dice, int depth) {
  if (depth == 0 || dice.one_in(8)) {
    if (dice.one_in(4)) return character();
    return dice.one_in(2) ? integer() : real();
  }
  NewTypemap type = random_derived(dice, depth);
  type->bounds = {type->true_span.begin,
                  dice.one_in(4) ? 4L * dice.roll(-4, 8) : type->true_span.size()};
  return type;
}

std::vector<Element> flatten(const Region& region) {
  std::vector<Element> elements;
  for (Count copy = 0; copy < region.count; ++copy) {
    Element next;
    next.copy = copy;
    flatten_copy(*region.type, region.origin + copy * region.type->bounds.extent, next, elements);
  }
  return elements;
}

std::vector<Address> bytes_of(const Region& region) {
  std::vector<Address> bytes;
  for (const Element& element : flatten(region)) append(element.bytes, bytes);
  return bytes;
}

std::vector<Address> walked_bytes(const Region& region, Grain grain) {
  std::vector<Address> bytes;
  for_each_run(region, grain, [&](const Run& run) {
    for (Count index = 0; index < run.repeats; ++index) append(run.piece(index), bytes);
    return true;
  });
  return bytes;
}

}  // namespace mpisan::samples
