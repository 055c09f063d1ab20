#include "sanitizer/debuginfo/view.h"

#include "sanitizer/debuginfo/notation.h"

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;

constexpr int max_indirections = 3;
constexpr int max_steps_per_variable = 2048;
constexpr Count max_elements = 256;
constexpr Offset pointer_size = sizeof(Address);

std::optional<Dimension> evaluate_dimension(const Die& die, const Location& descriptor,
                                            const Evaluator& evaluator) {
  const std::optional<Offset> first = die.has(DW_AT_lower_bound)
                                          ? evaluator.value_of(die, DW_AT_lower_bound, descriptor)
                                          : Offset{die.language() == Language::fortran};
  if (!first || *first < -max_object_size || *first > max_object_size) return std::nullopt;
  std::optional<Count> length = evaluator.value_of(die, DW_AT_count, descriptor);
  if (const auto last = evaluator.value_of(die, DW_AT_upper_bound, descriptor))
    length = wrapping_sum(*last, 1 - *first);
  return Dimension{length && *length > 0 && *length < max_object_size ? *length : 0, *first};
}

std::optional<Offset> times(std::optional<Offset> size, Count length) {
  if (!size || length == 0 || *size >= max_object_size / length) return std::nullopt;
  return *size * length;
}

const Type* first_pointer_in(const Type& type) {
  if (type.kind == Kind::pointer) return &type;
  const DeclaredType::Member* first = type.member_at(0);
  return first != nullptr ? first_pointer_in(as_type(first->type)) : nullptr;
}

// A flexible array member, or the array of one element that older code has in its place.
const DeclaredType::Member* open_tail_of(const Type& record) {
  if (record.members.empty()) return nullptr;
  const DeclaredType::Member& last = record.members.back();
  return last.type->kind == Kind::array && last.type->length <= 1 ? &last : nullptr;
}

}  // namespace

ArrayShape shape_of(const Type& type, const Evaluator& evaluator) {
  ArrayShape shape{&type, {}, std::nullopt};
  for (; shape.element->kind == Kind::array; shape.element = &as_type(shape.element->element)) {
    const Dimension fixed{shape.element->length, shape.element->first_index};
    shape.dimensions.push_back(
        fixed.length > 0 ? fixed
                         : evaluate_dimension(shape.element->die, {}, evaluator).value_or(fixed));
  }
  if (shape.element->is_size_known) shape.size = shape.element->size;
  for (const Dimension& dimension : shape.dimensions)
    shape.size = times(shape.size, dimension.length);
  return shape;
}

// The way from the root variable, as a list on the stack: it becomes text only for a find.
struct ViewFinder::Path {
  const Path* parent = nullptr;
  std::string_view member{};
  const ArrayShape* array = nullptr;  // With `index`, a subscript.
  Count index = 0;
  int indirections = 0;
  bool is_dereference = false;
  bool is_polymorphic = false;

  Path then() const { return {this, {}, nullptr, 0, indirections, false, false}; }
  Path to_member(std::string_view name) const {
    Path next = then();
    next.member = name;
    return next;
  }
  Path to_element(const ArrayShape& shape, Count number) const {
    Path next = then();
    next.array = &shape;
    next.index = number;
    return next;
  }
  Path through_pointer() const {
    Path next = then();
    ++next.indirections;
    return next;
  }

  // Returns whether the text names a pointer to the object, rather than the object.
  bool spell(View& view) const {
    if (parent == nullptr) return false;
    const bool after_pointer = parent->spell(view);
    std::string& text = view.variable.name;
    if (array != nullptr) {
      text += subscripts(array->dimensions, index, view.variable.language);
      return false;
    }
    if (!is_users_name(member) || is_polymorphic) return after_pointer || is_dereference;
    text = with_member(text, member, after_pointer, view.variable.language);
    view.names.push_back(member);
    return false;
  }
};

void ViewFinder::search(const View& root, const Type& type, const Location& location,
                        const Evaluator& evaluator) {
  root_ = &root;
  evaluator_ = &evaluator;
  steps_left_ = max_steps_per_variable;
  visit(type, location, Path{});
}

void ViewFinder::search_dummy(const View& root, const Type& type, const Location& location,
                              const Evaluator& evaluator) {
  search(root, type, location, evaluator);
  if (location.address && type.kind != Kind::descriptor && type.kind != Kind::pointer)
    add_pointee(type, *location.address, Path{});
}

void ViewFinder::visit(const Type& type, const Location& location, const Path& path) {
  if (!type.leads_elsewhere || !location.is_known() || --steps_left_ < 0) return;
  if (type.is_vector) return visit_vector(type, location, path);
  if (type.kind == Kind::descriptor) return visit_descriptor(type, location, path);
  if (type.kind == Kind::pointer) {
    if (const auto target = location.word_at(0, *evaluator_->memory))
      visit_pointer(type, *target, path);
  } else if (type.kind == Kind::array && location.address) {
    const ArrayShape shape = shape_of(type, *evaluator_);
    visit_elements(*shape.element, *location.address, shape, path);
  }
  for (const DeclaredType::Member& member : type.members) {
    if (member.name.starts_with("_vptr")) continue;
    Path next = path.to_member(member.name);
    // gfortran's CLASS is a record of the data's address and its dynamic type.
    next.is_polymorphic = type.is_polymorphic && member.name == "_data";
    visit(as_type(member.type), location.part_at(member.offset), next);
  }
}

void ViewFinder::visit_elements(const Type& element, Address first, const ArrayShape& shape,
                                const Path& path) {
  if (!element.leads_elsewhere || element.size == 0 || path.indirections > max_indirections) return;
  const Count count = std::min(shape.size.value_or(element.size) / element.size, max_elements);
  for (Count index = 0; index < count; ++index)
    visit(element, Location{wrapping_sum(first, index * element.size)},
          path.to_element(shape, index));
}

void ViewFinder::visit_pointer(const Type& type, Address target, const Path& path) {
  constexpr Address first_page_end = 4096;
  if (target < first_page_end) return;
  const Type& pointee = type_of(type.die);
  add_pointee(pointee, target, path);
  if (path.indirections == max_indirections) return;
  Path beyond = path.through_pointer();
  beyond.is_dereference = true;
  if (pointee.kind != Kind::pointer) return visit(pointee, Location{target}, beyond);
  // A table of row pointers has no length. It ends, at the latest, at what is no address.
  const ArrayShape table{&pointee, {Dimension{}}, std::nullopt};
  for (Count row = 0; row < max_elements && steps_left_ > 0; ++row) {
    const Location entry{wrapping_sum(target, row * pointer_size)};
    if (entry.word_at(0, *evaluator_->memory).value_or(0) < first_page_end) break;
    visit(pointee, entry, beyond.to_element(table, row));
  }
}

void ViewFinder::visit_vector(const Type& type, const Location& location, const Path& path) {
  const Type* pointer = first_pointer_in(type);
  const auto begin = location.word_at(0, *evaluator_->memory);
  if (pointer == nullptr || !begin || *begin <= 0 || type.size != 3 * pointer_size) return;
  const auto end = location.word_at(pointer_size, *evaluator_->memory);
  const auto capacity_end = location.word_at(2 * pointer_size, *evaluator_->memory);
  ArrayShape shape = shape_of(type_of(pointer->die), *evaluator_);
  // The optimiser keeps only those of the three pointers that it still needs.
  if (!end || !capacity_end) return add_pointee(type_of(pointer->die), *begin, path);
  if (shape.size.value_or(0) == 0 || *end < *begin || *capacity_end < *end) return;
  shape.dimensions.insert(shape.dimensions.begin(), {(*end - *begin) / *shape.size, 0});
  shape.size = *end - *begin;
  add(View::Source::owner, {*begin, *capacity_end}, shape, path);
  visit_elements(*shape.element, *begin, shape, path.through_pointer());
}

void ViewFinder::visit_descriptor(const Type& type, const Location& location, const Path& path) {
  const auto data = evaluator_->value_of(type.die, DW_AT_data_location, location);
  const Type& element = as_type(type.element);
  if (!data || *data <= 0 || (!element.leads_elsewhere && !zone_.contains(*data))) return;
  ArrayShape shape = shape_of(element, *evaluator_);
  const std::vector<Die> dimensions = dimensions_of(type.die);
  for (auto die = dimensions.begin(); die != dimensions.end() && shape.size; ++die) {
    const std::optional<Dimension> dimension = evaluate_dimension(*die, location, *evaluator_);
    const auto stride = evaluator_->value_of(*die, DW_AT_byte_stride, location);
    // A section with gaps, or an array of some extension of the type, is no array of `element`.
    if (stride && stride != shape.size && dimension && dimension->length != 1) return;
    shape.dimensions.insert(shape.dimensions.begin(), dimension.value_or(Dimension{0, 1}));
    shape.size = times(shape.size, shape.dimensions.front().length);
  }
  if (dimensions.empty() || !shape.size) {
    if (!path.is_polymorphic) add_pointee(element, *data, path);
    return;
  }
  const bool may_dangle = type.die.has(DW_AT_associated);
  add(may_dangle ? View::Source::pointer : View::Source::owner,
      {*data, wrapping_sum(*data, *shape.size)}, shape, path);
  visit_elements(element, *data, shape, path.through_pointer());
}

void ViewFinder::add_pointee(const Type& type, Address target, const Path& path) {
  if (target < zone_.begin || target > address_) return;
  ArrayShape shape = shape_of(type, *evaluator_);
  const Type& element = *shape.element;
  Range bytes{target, zone_.end};
  if (const DeclaredType::Member* tail = open_tail_of(element)) {
    Path beyond = path.then();
    beyond.is_dereference = true;
    // An array of one may also be just that, in each of many records.
    if (address_ >= target + tail->offset && tail->type->length == 0)
      return add_pointee(as_type(tail->type->element), target + tail->offset,
                         beyond.to_member(tail->name));
    bytes.end = target + tail->offset;
  } else if (element.size > 0 && (element.kind == Kind::record || element.owns_outside_memory) &&
             (element.is_polymorphic || path.is_polymorphic || !element.is_size_known ||
              bytes.size() % element.size != 0)) {
    bytes.end = std::min(bytes.end, target + element.size);  // A header, or a base class.
  }
  // In C, the pointer itself is a further dimension.
  if (!shape.dimensions.empty() && root_->variable.language != Language::fortran)
    shape.dimensions.insert(shape.dimensions.begin(), Dimension{});
  const std::size_t before = found_.size();
  add(View::Source::pointer, bytes, shape, path);
  if (found_.size() > before) found_.back().variable.is_pointee = true;
}

void ViewFinder::add(View::Source source, Range bytes, const ArrayShape& shape, const Path& path) {
  if (!bytes.contains(address_) || !zone_.contains(bytes)) return;
  View& view = found_.emplace_back(*root_);
  view.source = std::max(source, root_->source);
  view.variable.bytes = bytes;
  view.variable.element = shape.element;
  view.variable.shape = shape.dimensions;
  view.is_parameter = root_->is_parameter && path.parent == nullptr;
  path.spell(view);
}

}  // namespace mpisan
