#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sanitizer/base/address.h"
#include "sanitizer/base/site.h"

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
};

// A datatype as an immutable tree that is as large as its description, never flattened.
// build.h makes them and walk.h visits them.
struct Typemap {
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

  // The span of `count` > 0 copies, from their origin. Empty if it overflows 64 bits.
  std::optional<Range> span_of(Count count) const {
    Offset last = 0;
    Range span = true_span;
    if (__builtin_mul_overflow(count - 1, bounds.extent, &last)) return std::nullopt;
    Offset& far_side = last < 0 ? span.begin : span.end;
    if (__builtin_add_overflow(far_side, last, &far_side)) return std::nullopt;
    return span;
  }

  // Whether `count` copies are a single ascending run of bytes.
  bool is_contiguous(Count count) const { return dense && (count <= 1 || bounds.extent == size); }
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
