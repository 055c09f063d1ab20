#include "sanitizer/declared/compare.h"

#include <numeric>

#include "sanitizer/base/function_ref.h"

namespace mpisan {
namespace {

using TypeKind = DeclaredType::Kind;

constexpr Count max_steps = 1 << 18;

bool is_integer(TypeKind kind) {
  return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
}

bool is_integer(Representation representation) {
  return representation == Representation::signed_integer ||
         representation == Representation::unsigned_integer;
}

bool has_same_sign(Representation representation, TypeKind kind) {
  return (representation == Representation::signed_integer) == (kind == TypeKind::signed_integer);
}

// An address may be sent as an integer, unless that is the very integer that it points to.
Fit fit_on_pointer(const Primitive& primitive, const DeclaredType& pointer) {
  if (!is_integer(primitive.representation) || primitive.size != pointer.size) return Fit::differs;
  const DeclaredType* target = pointer.element;
  const bool means_target = target != nullptr && is_integer(target->kind) &&
                            target->size == primitive.size && primitive.name != "MPI_AINT" &&
                            has_same_sign(primitive.representation, target->kind);
  return means_target ? Fit::differs : Fit::agrees;
}

// `&text` or a `char**` as MPI_CHAR. A struct that is sent as characters may well hold pointers.
bool mistakes_pointer_for_text(const Primitive& primitive, const Leaf& leaf) {
  const DeclaredType* target = leaf.type->element;
  return primitive.representation != Representation::bytes && leaf.member == nullptr &&
         leaf.type->kind == TypeKind::pointer && target != nullptr &&
         target->kind == TypeKind::character;
}

Fit fit_on_number(const Primitive& primitive, const DeclaredType& type) {
  const bool is_real = primitive.representation == Representation::floating;
  if (is_real != (type.kind == TypeKind::floating) || primitive.size != type.size)
    return Fit::differs;
  // Logicals and wide characters are integers underneath, and cross between languages as such.
  const bool sign_matters =
      is_integer(primitive.representation) && is_integer(type.kind) && !type.has_either_sign;
  return sign_matters && !has_same_sign(primitive.representation, type.kind) ? Fit::differs_in_sign
                                                                             : Fit::agrees;
}

Fit fit_on_leaf(const Primitive& primitive, Address address, const Leaf& leaf) {
  const bool is_at_start = address == leaf.bytes.begin;
  const bool is_bytes = stands_for_bytes(primitive);
  if (leaf.type == nullptr) return is_bytes ? Fit::agrees : Fit::differs;
  if (leaf.type->owns_outside_memory) {
    // A short string keeps its characters inside the object, but never at its start.
    const bool is_text = is_bytes || primitive.representation == Representation::character;
    return is_text && !is_at_start ? Fit::agrees : Fit::differs;
  }
  if (is_bytes) return mistakes_pointer_for_text(primitive, leaf) ? Fit::differs : Fit::agrees;
  switch (leaf.type->kind) {
    case TypeKind::opaque:
      return Fit::agrees;
    case TypeKind::character:  // An array of bytes is storage for anything.
      return address + primitive.size <= leaf.array.end ? Fit::agrees : Fit::differs;
    case TypeKind::complex: {
      const bool is_part = primitive.representation == Representation::floating &&
                           2 * primitive.size == leaf.type->size;
      return is_part && (address - leaf.bytes.begin) % primitive.size == 0 ? Fit::agrees
                                                                           : Fit::differs;
    }
    case TypeKind::pointer:
      return is_at_start ? fit_on_pointer(primitive, *leaf.type) : Fit::differs;
    case TypeKind::descriptor:
      return Fit::differs;
    default:
      return is_at_start ? fit_on_number(primitive, *leaf.type) : Fit::differs;
  }
}

// Each visiting function returns false once the comparison is over.
class Comparison {
 public:
  explicit Comparison(const DeclaredArray& declared) : declared_(declared) {}

  std::optional<Misfit> result() const { return found_; }

  bool visit_copies(const Typemap& type, Address origin, Count count) {
    const Range first = type.true_span.shifted(origin);
    if (type.uniform != nullptr) {
      const DeclaredType& element = *declared_.element;
      if (stands_for_bytes(*type.uniform) && !element.holds_an_owner &&
          element.kind != TypeKind::pointer)
        return true;
      // On an array of one basic type, the first element speaks for all. The check of alignment
      // is the one to see a stride that ends in mid-element.
      const Range span = repeated_span(first, count, type.bounds.extent);
      if (declared_.narrowed_to(span).element->kind != TypeKind::record &&
          declared_.bytes.contains(span.begin))
        return judge(*type.uniform, span.begin, false);
      if (type.is_contiguous(count) && !type.has_explicit_parts)
        return visit_run(*type.uniform, span);
    }
    return repeat(first, count, type.bounds.extent, declared_,
                  [&](Offset shift) { return visit(type, origin + shift); });
  }

 private:
  bool visit(const Typemap& type, Address origin) {
    if (type.shape == Typemap::Shape::primitive) return judge(type.primitive, origin, false);
    const auto visit_block = [&](const Block& block, Offset shift) {
      return block.empty() ||
             (--steps_left_ > 0 &&
              visit_copies(*block.child, origin + shift + block.displacement, block.length));
    };
    if (type.shape == Typemap::Shape::listed)
      return std::all_of(type.blocks.begin(), type.blocks.end(),
                         [&](const Block& block) { return visit_block(block, 0); });
    const Block& block = type.blocks.front();
    return repeat(block.span().shifted(origin), type.repeats, type.stride, declared_,
                  [&](Offset shift) { return visit_block(block, shift); });
  }

  bool visit_run(const Primitive& primitive, Range bytes) {
    return repeat(Range::sized(bytes.begin, primitive.size), bytes.size() / primitive.size,
                  primitive.size, declared_,
                  [&](Offset shift) { return judge(primitive, bytes.begin + shift, shift > 0); });
  }

  // Offers `visit` the shift of each copy of `first` that can meet something new in `array`.
  bool repeat(Range first, Count count, Offset stride, const DeclaredArray& array,
              FunctionRef<bool(Offset)> visit) {
    const Offset size = array.element->size;
    const Count needed = std::min(count, size / std::gcd(stride % size, size));
    for (Count copy = 0; copy < needed;) {
      const Offset shift = copy * stride;
      const Range span = first.shifted(shift);
      if (--steps_left_ <= 0) return false;
      if (stride > 0 && span.begin >= declared_.bytes.end) break;
      const std::optional<DeclaredArray> inner =
          stride != 0 ? array.array_within(span) : std::nullopt;
      if (!inner) {
        if (!visit(shift)) return false;
        ++copy;
        continue;
      }
      const Offset room =
          stride > 0 ? inner->bytes.end - span.end : inner->bytes.begin - span.begin;
      const Count inside = std::min(room / stride + 1, count - copy);
      if (!repeat(span, inside, stride, *inner,
                  [&](Offset further) { return visit(shift + further); }))
        return false;
      copy += inside;
    }
    return true;
  }

  bool judge(const Primitive& primitive, Address address, bool continues_a_run) {
    const Range bytes = Range::sized(address, primitive.size);
    if (!declared_.bytes.contains(address)) return true;
    const Fit fit = fit_of(primitive, address, declared_);
    // Three floats that are padded to 16 bytes may go as four.
    if (fit == Fit::agrees ||
        (continues_a_run && declared_.bytes.contains(bytes) && is_padding(bytes)))
      return true;
    if (fit == Fit::differs || !found_) found_ = Misfit{fit, &primitive, address};
    return fit != Fit::differs;
  }

  bool is_padding(Range bytes) const {
    for (Address byte = bytes.begin; byte < bytes.end; ++byte)
      if (declared_.leaf_at(byte).type != nullptr) return false;
    return true;
  }

  DeclaredArray declared_;
  std::optional<Misfit> found_;
  Count steps_left_ = max_steps;
};

}  // namespace

Fit fit_of(const Primitive& primitive, Address address, const DeclaredArray& declared) {
  if (primitive.representation != Representation::complex)
    return fit_on_leaf(primitive, address, declared.leaf_at(address));
  const Primitive half{primitive.name, Representation::floating, primitive.size / 2};
  const Address second = address + half.size;
  return std::max(fit_of(half, address, declared),
                  declared.bytes.contains(second) ? fit_of(half, second, declared) : Fit::agrees);
}

std::optional<Misfit> first_misfit(const Region& region, const DeclaredArray& declared) {
  Comparison comparison(declared);
  comparison.visit_copies(*region.type, region.origin, region.count);
  return comparison.result();
}

}  // namespace mpisan
