#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sanitizer/base/address.h"
#include "sanitizer/base/lock.h"
#include "sanitizer/base/site.h"
#include "sanitizer/typemap/recipe.h"
#include "sanitizer/typemap/signature.h"

namespace mpisan {

// What the bits of a basic element mean.
enum class Representation : std::uint8_t {
  bytes,  // MPI_BYTE and MPI_PACKED: they stand for any memory.
  character,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  logical,
};

// A basic datatype, such as MPI_DOUBLE.
struct Primitive {
  std::string_view name;  // Of static storage duration.
  Representation representation = Representation::bytes;
  Offset size = 1;
  Offset alignment = 1;
};

struct Bounds {
  Offset lower_bound = 0;
  Offset extent = 0;

  bool operator==(const Bounds&) const = default;
};

struct Typemap;
using TypemapPtr = std::shared_ptr<const Typemap>;

// `length` copies of `child` from `displacement` on, one extent of `child` apart.
struct Block {
  Offset displacement = 0;
  Count length = 0;
  const Typemap* child = nullptr;

  bool empty() const;
  Range span() const;  // Of a block that is not empty.
};

// The origins at which all elements are aligned: those equal to `residue` modulo `modulus`.
struct Alignment {
  Offset modulus = 1;  // The strictest alignment of any element, a power of two.
  Offset residue = 0;
  bool attainable = true;

  bool holds_at(Address origin) const { return attainable && (origin & (modulus - 1)) == residue; }
  bool survives(Offset stride) const { return (stride & (modulus - 1)) == 0; }
};

// What repeated_byte() has learnt about a typemap.
struct RepeatMemo {
  Lock lock;
  Count clean_count = 0;  // No byte is repeated in this many copies.
  Count dirty_count = 0;  // If not 0, `byte` is repeated in this many copies or more.
  Offset byte = 0;
};

// What sanitizer/extent has found out about a datatype's bounds.
struct ExtentReview {
  struct Opinion {
    Offset lower_bound = 0;
    Offset upper_bound = 0;
    Offset alignment = 1;
    bool is_resized = false;  // The bounds were set, here or in a part, rather than derived.

    Offset extent() const { return upper_bound - lower_bound; }
  };

  Opinion standard, open_mpi, mpich;
  bool is_complete = false;  // False if a bound overflows by some rule.
  bool is_disputed = false;  // The extent is not the same by all rules and in this library.
  const Typemap* disputed_part = nullptr;  // A part whose disputed extent places data in here.
};

// A datatype as an immutable tree that is as large as its description, never flattened.
// build.h makes them and walk.h visits them.
struct Typemap : std::enable_shared_from_this<Typemap> {
  enum class Shape : std::uint8_t {
    primitive,  // One basic element at offset 0.
    strided,    // blocks[0], `repeats` times, `stride` bytes apart.
    listed,     // Each of `blocks`, at displacements that the user gave one by one.
  };

  Shape shape = Shape::primitive;
  Primitive primitive;
  std::vector<Block> blocks;
  Count repeats = 1;
  Offset stride = 0;
  std::vector<TypemapPtr> children;  // Keeps each Block::child alive.

  Bounds bounds;       // As the running library reports them: that is where it reads and writes.
  Range true_span;     // From the lowest byte of data to the highest.
  Offset size = 0;     // Bytes of data.
  Count elements = 0;  // Basic elements.
  bool dense = false;  // The data fills true_span, in ascending order.
  const Primitive* uniform = nullptr;  // The type of all basic elements, if they have but one.
  std::uint64_t id = 0;                // Never reused, unlike the address: a key for caches.
  Site built_at;                       // Empty for predefined datatypes.
  Recipe recipe;
  TypemapPtr self;  // Set in one that is never to be freed.

  // Worked out once, so that no question about a typemap need visit all of it.
  Signature signature;
  Alignment alignment;
  int depth = 0;
  bool has_explicit_parts = false;  // It is, or holds, a struct or an hindexed form with data.
  bool spans_apart = true;          // The spans of its blocks do not overlap.
  bool surely_disjoint = true;      // Nor do any spans within those, so no byte is held twice.
  Offset widest_block = 0;
  std::vector<std::uint32_t> by_address;  // The listed blocks with data, by their spans' begins.
  ExtentReview review;
  mutable RepeatMemo repeat_memo;

  // Whether its own displacements are given in bytes, and so may lead into other objects.
  bool is_explicit() const {
    return recipe.combiner == Combiner::structure || recipe.combiner == Combiner::hindexed ||
           recipe.combiner == Combiner::hindexed_block;
  }

  // What is left when resizing and duplicating are taken off.
  const Typemap& unwrapped() const {
    const Typemap* inner = this;
    while (inner->recipe.combiner == Combiner::dup || inner->recipe.combiner == Combiner::resized)
      inner = inner->recipe.old_type;
    return *inner;
  }

  // The span of `count` > 0 copies, from their origin. Empty if it overflows 64 bits.
  std::optional<Range> span_of(Count count) const {
    Offset last = 0;
    Offset far_side = 0;
    if (__builtin_mul_overflow(count - 1, bounds.extent, &last) ||
        __builtin_add_overflow(last < 0 ? true_span.begin : true_span.end, last, &far_side)) {
      return std::nullopt;
    }
    return last < 0 ? Range{far_side, true_span.end} : Range{true_span.begin, far_side};
  }

  // Whether `count` copies are a single ascending run of bytes.
  bool is_contiguous(Count count) const { return dense && (count <= 1 || bounds.extent == size); }
};

inline void make_permanent(const std::shared_ptr<Typemap>& type) { type->self = type; }

// Keeps a typemap, or null, alive. That takes no atomic operation for a basic datatype.
inline TypemapPtr hold(const Typemap* type) {
  return type == nullptr || type->self != nullptr ? TypemapPtr(TypemapPtr(), type)
                                                  : type->shared_from_this();
}

// The span of `count` > 0 copies of `span`, `stride` apart, where that is known to fit.
inline Range repeated_span(Range span, Count count, Offset stride) {
  (stride < 0 ? span.begin : span.end) += (count - 1) * stride;
  return span;
}

inline bool Block::empty() const { return length == 0 || child->size == 0; }

inline Range Block::span() const {
  return repeated_span(child->true_span, length, child->bounds.extent).shifted(displacement);
}

// How finely data is cut into pieces.
enum class Grain : std::uint8_t {
  bytes,     // Neighbouring elements of different types may share a piece.
  elements,  // A run holds elements of one basic type.
};

// `count` copies of a typemap, laid out in memory from `origin`.
struct Region {
  Address origin = 0;
  Count count = 0;
  const Typemap* type = nullptr;

  Offset size() const { return count * type->size; }
  bool is_contiguous() const { return type->is_contiguous(count); }
};

}  // namespace mpisan
