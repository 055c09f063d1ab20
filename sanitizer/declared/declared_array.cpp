#include "sanitizer/declared/declared_array.h"

namespace mpisan {

using TypeKind = DeclaredType::Kind;

Leaf DeclaredArray::leaf_at(Address address) const {
  Leaf leaf{element, Range::sized(element_start(address), element->size), bytes};
  while (!leaf.type->owns_outside_memory) {
    if (leaf.type->kind == TypeKind::array) {
      const DeclaredArray array{&leaf.type->innermost(), leaf.bytes};
      leaf = {array.element, Range::sized(array.element_start(address), array.element->size),
              array.bytes, leaf.member};
    } else if (leaf.type->kind == TypeKind::record) {
      const DeclaredType::Member* member = leaf.type->member_at(address - leaf.bytes.begin);
      if (member == nullptr) return {nullptr, Range::sized(address, 1), Range::sized(address, 1)};
      const Range part = Range::sized(leaf.bytes.begin + member->offset, member->type->size);
      leaf = {member->type, part, part, member->is_named() ? member : leaf.member};
    } else {
      break;
    }
  }
  return leaf;
}

std::optional<DeclaredArray> DeclaredArray::array_within(Range span) const {
  if (element->kind != TypeKind::record || !bytes.contains(span)) return std::nullopt;
  const DeclaredType* type = element;
  for (Address start = element_start(span.begin);
       Range::sized(start, type->size).contains(span) && !type->owns_outside_memory;) {
    if (type->kind == TypeKind::array)
      return DeclaredArray{&type->innermost(), Range::sized(start, type->size)};
    const DeclaredType::Member* member = type->member_at(span.begin - start);
    if (member == nullptr) break;
    start += member->offset;
    type = member->type;
  }
  return std::nullopt;
}

DeclaredArray DeclaredArray::narrowed_to(Range span) const {
  const std::optional<DeclaredArray> inner = array_within(span);
  return inner ? inner->narrowed_to(span) : *this;
}

}  // namespace mpisan
