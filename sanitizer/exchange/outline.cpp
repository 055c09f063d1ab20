#include "sanitizer/exchange/outline.h"

#include <limits>

namespace mpisan {
namespace {

using Stretch = Outline::Stretch;

// A type with one child is a row of copies of it, wherever they lie.
const Typemap& period_of(const Typemap& type) {
  const Typemap* period = &type;
  while (period->uniform == nullptr && period->children.size() == 1)
    period = period->children.front().get();
  return *period;
}

class OutlineBuilder {
 public:
  // False once the outline is full.
  bool add(const Typemap& type, Count elements) {
    if (--budget_ < 0) return false;
    if (elements == 0) return true;
    if (type.uniform != nullptr) return add(*type.uniform, elements);
    const Typemap& period = period_of(type);
    for (; elements > 0; elements -= period.elements) {
      for (const Block& block : period.blocks) {
        if (!add(*block.child, block.length * block.child->elements)) return false;
      }
    }
    return true;
  }

  std::vector<Stretch> stretches;

 private:
  bool add(const Primitive& primitive, Count elements) {
    if (stretches.empty() || stretches.back().name != primitive.name) {
      if (stretches.size() == Outline::most_stretches) return false;
      stretches.push_back({std::string(primitive.name), primitive.representation, primitive.size});
    }
    stretches.back().elements += elements;
    return true;
  }

  int budget_ = 10'000;
};

class Cursor {
 public:
  explicit Cursor(const Outline& outline) : outline_(outline) {}

  bool is_at_end() const { return index_ == outline_.stretches.size(); }
  const Stretch& stretch() const { return outline_.stretches[index_]; }
  Count element() const { return elements_before_ + used_ / stretch().size; }

  Offset bytes_left() const {
    const bool is_endless = outline_.repeats && outline_.stretches.size() == 1;
    return is_endless ? std::numeric_limits<Offset>::max()
                      : stretch().elements * stretch().size - used_;
  }

  void advance(Offset bytes) {
    used_ += bytes;
    if (bytes_left() > 0) return;
    elements_before_ += stretch().elements;
    used_ = 0;
    if (++index_ == outline_.stretches.size() && outline_.repeats) index_ = 0;
  }

 private:
  const Outline& outline_;
  std::size_t index_ = 0;
  Offset used_ = 0;
  Count elements_before_ = 0;
};

enum class Likeness : std::uint8_t { same, but_for_sign, different };

// Of two stretches, or two primitives.
template <class Basic>
Likeness compare(const Basic& left, const Basic& right) {
  using enum Representation;
  const auto scalar_of = [](const Basic& basic) {
    return basic.representation == complex ? std::pair(floating, basic.size / 2)
                                           : std::pair(basic.representation, basic.size);
  };
  const auto is_integer = [](Representation kind) {
    return kind == character || kind == signed_integer || kind == unsigned_integer;
  };
  const auto [left_kind, left_size] = scalar_of(left);
  const auto [right_kind, right_size] = scalar_of(right);
  if (left_kind == bytes || right_kind == bytes) return Likeness::same;
  if (left_size != right_size) return Likeness::different;
  if (left_kind == right_kind) return Likeness::same;
  if (!is_integer(left_kind) || !is_integer(right_kind)) return Likeness::different;
  return left_kind == character || right_kind == character ? Likeness::same
                                                           : Likeness::but_for_sign;
}

}  // namespace

Outline outline_of(const Typemap& type) {
  OutlineBuilder builder;
  const bool is_whole = builder.add(type, period_of(type).elements);
  return {std::move(builder.stretches), is_whole};
}

std::optional<Difference> first_difference(const Outline& left, const Outline& right,
                                           Offset bytes) {
  // Periodic rows that agree over both their periods agree for ever, so this is plenty.
  constexpr int most_steps = 16 * Outline::most_stretches;
  Cursor here(left);
  Cursor there(right);
  std::optional<Difference> mildest;
  Offset done = 0;
  for (int steps = 0; done < bytes && steps < most_steps; ++steps) {
    if (here.is_at_end() || there.is_at_end()) break;
    const Likeness likeness = compare(here.stretch(), there.stretch());
    if (likeness == Likeness::different || (likeness == Likeness::but_for_sign && !mildest)) {
      mildest = {here.element(), done, here.stretch().name, there.stretch().name,
                 likeness == Likeness::but_for_sign};
      if (likeness == Likeness::different) break;
    }
    const Offset step = std::min({bytes - done, here.bytes_left(), there.bytes_left()});
    here.advance(step);
    there.advance(step);
    done += step;
  }
  return mildest;
}

bool plainly_agree(const Typemap& left, const Typemap& right) {
  if (left.uniform != nullptr && right.uniform != nullptr)
    return compare(*left.uniform, *right.uniform) != Likeness::different;
  // Two rows are the same if their periods can swap places.
  return left.signature.followed_by(right.signature) == right.signature.followed_by(left.signature);
}

}  // namespace mpisan
