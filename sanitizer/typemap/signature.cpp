#include "sanitizer/typemap/signature.h"

#include <algorithm>

#include "sanitizer/typemap/typemap.h"

namespace mpisan {
namespace {

// Modulo a prime: modulo 2^64, sequences that doubling builds easily would collide.
constexpr int modulus_bits = 61;
constexpr std::uint64_t modulus = (std::uint64_t{1} << modulus_bits) - 1;
constexpr std::uint64_t base = 0x0b5a'd4ec'eda1'ce2b;

std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const __uint128_t wide = static_cast<__uint128_t>(a) * b + c;
  const auto folded = static_cast<std::uint64_t>((wide & modulus) + (wide >> modulus_bits));
  return folded >= modulus ? folded - modulus : folded;
}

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
  return {before.followed_by(Signature::of(*type->uniform).repeated(element)), type->uniform};
}

}  // namespace

Signature Signature::of(const Primitive& primitive) {
  constexpr std::uint64_t letter_base = 0x1234'5678'9abc'def1;
  std::uint64_t hash = 1;
  for (const char letter : primitive.name)
    hash = multiply_add(hash, letter_base, static_cast<unsigned char>(letter));
  return {hash, base};
}

Signature Signature::followed_by(Signature next) const {
  return {multiply_add(hash, next.shift, next.hash), multiply_add(shift, next.shift, 0)};
}

Signature Signature::repeated(Count count) const {
  Signature result;
  Signature doubled = *this;
  for (; count > 0; count /= 2) {
    if (count % 2 != 0) result = result.followed_by(doubled);
    if (count > 1) doubled = doubled.followed_by(doubled);
  }
  return result;
}

Signature prefix_signature(const Typemap& type, Count elements) {
  return locate(&type, elements).before;
}

const Primitive& primitive_at(const Typemap& type, Count element) {
  return type.uniform != nullptr ? *type.uniform : *locate(&type, element).primitive;
}

}  // namespace mpisan
