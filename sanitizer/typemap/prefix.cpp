#include "sanitizer/typemap/prefix.h"

#include <algorithm>

namespace mpisan {
namespace {

struct Position {
  Signature before;
  const Primitive* primitive;
};

// The last milestone of `type` at or before `element`, as an index into its blocks.
std::size_t skip_blocks(const Typemap& type, Count& element, Signature& before) {
  const auto after = std::partition_point(
      type.milestones.begin(), type.milestones.end(),
      [&](const Milestone& milestone) { return milestone.elements <= element; });
  if (after == type.milestones.begin()) return 0;
  element -= after[-1].elements;
  before = before.followed_by(after[-1].signature);
  return (after - type.milestones.begin()) * Milestone::spacing;
}

Position locate(const Typemap* type, Count element) {
  Signature before;
  while (type->uniform == nullptr) {
    before = before.followed_by(type->signature.repeated(element / type->elements));
    element %= type->elements;
    // A type with one child is a row of copies of it, wherever they lie.
    if (type->children.size() == 1) {
      type = type->children.front().get();
      continue;
    }
    const Block* block = &type->blocks[skip_blocks(*type, element, before)];
    for (; element >= block->length * block->child->elements; ++block) {
      element -= block->length * block->child->elements;
      before = before.followed_by(block->child->signature.repeated(block->length));
    }
    type = block->child;
  }
  return {before.followed_by(Signature::of(type->uniform->name).repeated(element)), type->uniform};
}

}  // namespace

Signature prefix_signature(const Typemap& type, Count elements) {
  return locate(&type, elements).before;
}

const Primitive& primitive_at(const Typemap& type, Count element) {
  return type.uniform != nullptr ? *type.uniform : *locate(&type, element).primitive;
}

}  // namespace mpisan
