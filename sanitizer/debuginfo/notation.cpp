#include "sanitizer/debuginfo/notation.h"

#include <fmt/core.h>

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;

// Fortran lists the fastest dimension first.
std::string bracketed(const std::vector<std::string>& slowest_first, Language language) {
  std::string text;
  for (const std::string& item : slowest_first) {
    if (language == Language::fortran)
      text.insert(0, text.empty() ? item : item + ", ");
    else
      text += "[" + item + "]";
  }
  return language == Language::fortran && !text.empty() ? "(" + text + ")" : text;
}

std::string bounds_text(const Dimension& dimension, Language language) {
  if (dimension.length == 0) return language == Language::fortran ? "*" : "";
  if (language != Language::fortran || dimension.first_index == 1)
    return std::to_string(dimension.length);
  return fmt::format("{}:{}", dimension.first_index, dimension.first_index + dimension.length - 1);
}

}  // namespace

std::string subscripts(const std::vector<Dimension>& shape, Count index, Language language) {
  std::vector<std::string> items(shape.size());
  for (std::size_t rank = shape.size(); rank-- > 0;) {
    const Dimension& dimension = shape[rank];
    if (rank > 0 && dimension.length == 0) return bracketed({"..."}, language);
    items[rank] =
        std::to_string(dimension.first_index + (rank > 0 ? index % dimension.length : index));
    if (rank > 0) index /= dimension.length;
  }
  return bracketed(items, language);
}

std::string with_member(const std::string& object, std::string_view member, bool through_pointer,
                        Language language) {
  if (object.empty() || object == "this") return std::string(member);
  const char* separator = language == Language::fortran ? "%" : through_pointer ? "->" : ".";
  return object + separator + std::string(member);
}

std::vector<Dimension> fixed_shape_of(const DeclaredType& type) {
  std::vector<Dimension> shape;
  for (const DeclaredType* level = &type; level->kind == Kind::array; level = level->element)
    shape.push_back({level->length, level->first_index});
  return shape;
}

std::string with_parts(std::string object, const DeclaredType& type, Offset offset,
                       Language language) {
  const DeclaredType& element = type.innermost();
  if (type.kind == Kind::array && element.size > 0) {
    object += subscripts(fixed_shape_of(type), offset / element.size, language);
    offset %= element.size;
  }
  const DeclaredType::Member* member = element.member_at(offset);
  if (member == nullptr || element.owns_outside_memory) return object;
  if (member->is_named()) object = with_member(object, member->name, false, language);
  return with_parts(std::move(object), *member->type, offset - member->offset, language);
}

std::string type_text(const DeclaredType& element, const std::vector<Dimension>& shape,
                      Language language) {
  std::vector<std::string> bounds;
  bounds.reserve(shape.size());
  for (const Dimension& dimension : shape) bounds.push_back(bounds_text(dimension, language));
  const bool has_attribute = language == Language::fortran && !shape.empty();
  return element.name + (has_attribute ? ", dimension" : "") + bracketed(bounds, language);
}

std::string declaration_text(const Variable& variable) {
  return type_text(*variable.element, variable.shape, variable.language);
}

std::string designator(const Variable& variable, Address address) {
  const Offset size = variable.element->size;
  const Offset offset = address - variable.bytes.begin;
  if (size == 0 || offset < 0) return variable.name;
  std::string text = variable.name;
  if (!variable.shape.empty())
    text += subscripts(variable.shape, offset / size, variable.language);
  else if (variable.is_pointee && variable.language != Language::fortran)
    text += subscripts({Dimension{}}, offset / size, variable.language);
  else if (variable.is_inferred)
    text += "(...)";
  else if (offset >= size)
    return variable.name;
  return with_parts(text, *variable.element, offset % size, variable.language);
}

}  // namespace mpisan
