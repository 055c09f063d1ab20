#pragma once

#include <span>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/typemap/typemap.h"

// MPI's datatype constructors. Each returns null, and the datatype then goes unchecked, if a part
// is null, a count is negative, an offset or size overflows 64 bits, or nesting is too deep.
namespace mpisan {

// Each constructor is a level, and so is each dimension of a subarray (of a darray: two).
inline constexpr int nesting_limit = 4096;

// A typemap that nobody else has seen yet. It converts to a TypemapPtr.
using NewTypemap = std::shared_ptr<Typemap>;

// What is known of a datatype besides its constructor's arguments.
struct Made {
  Bounds bounds;  // As the library reports them.
  Site site{};
};

struct Slot {
  Count length = 0;
  Offset displacement = 0;  // In the constructor's own unit.
};

struct Field {
  Count length = 0;
  Offset displacement = 0;
  TypemapPtr type;
};

// `recipe` is for the F90 types.
NewTypemap make_primitive(Primitive primitive, Recipe recipe = {});
NewTypemap make_pair_type(std::string_view name, std::span<const Field, 2> fields, Bounds bounds);

NewTypemap make_dup(const TypemapPtr& old, Made made);
NewTypemap make_resized(const TypemapPtr& old, Bounds wanted, Made made);
NewTypemap make_contiguous(Count count, const TypemapPtr& old, Made made);
NewTypemap make_vector(Count count, Count length, Count stride, const TypemapPtr& old, Made made);
NewTypemap make_hvector(Count count, Count length, Offset stride, const TypemapPtr& old, Made made);

// `combiner` is indexed, hindexed or one of their block forms.
NewTypemap make_indexed(Combiner combiner, Count count, FunctionRef<Slot(Count)> slot_at,
                        const TypemapPtr& old, Made made);
NewTypemap make_struct(std::span<const Field> fields, Made made);

NewTypemap make_subarray(std::vector<Axis> axes, Order order, const TypemapPtr& old, Made made);
NewTypemap make_darray(Count rank, std::vector<Axis> axes, Order order, const TypemapPtr& old,
                       Made made);

}  // namespace mpisan
