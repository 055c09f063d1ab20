#include "runtime/datatypes/mirror.h"

#include <atomic>
#include <vector>

#include "runtime/datatypes/recent_typemaps.h"
#include "sanitizer/extent/review.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/typemap/build.h"

namespace mpisan {
namespace {

Distribution distribution_of(Count constant) {
  if (constant == MPI_DISTRIBUTE_BLOCK) return Distribution::block;
  return constant == MPI_DISTRIBUTE_CYCLIC ? Distribution::cyclic : Distribution::none;
}

NewTypemap build_array(const Construction& from, const TypemapPtr& old, Made made) {
  const bool is_subarray = from.combiner == Combiner::subarray;
  std::vector<Axis> axes(from.count);
  for (Count index = 0; index < from.count; ++index) {
    Axis& axis = axes[index];
    axis.size = from.sizes[index];
    if (is_subarray) {
      axis.subsize = from.subsizes[index];
      axis.start = from.starts[index];
    } else {
      axis.distribution = distribution_of(from.distributions[index]);
      axis.processes = from.processes[index];
      if (axis.distribution != Distribution::none)
        axis.block_length = std::max<Count>(from.distribution_arguments[index], 0);
    }
  }
  const Order order = from.order == MPI_ORDER_C ? Order::c : Order::fortran;
  return is_subarray ? make_subarray(std::move(axes), order, old, made)
                     : make_darray(from.rank, std::move(axes), order, old, made);
}

NewTypemap build_from(const TypemapPtr& old, const Construction& from, Made made) {
  const auto slot_at = [&](Count index) {
    return Slot{from.has_one_block_length() ? from.block_length : from.block_lengths[index],
                from.displacements[index]};
  };
  switch (from.combiner) {
    case Combiner::dup:
      return make_dup(old, made);
    case Combiner::resized:
      return make_resized(old, from.bounds, made);
    case Combiner::contiguous:
      return make_contiguous(from.count, old, made);
    case Combiner::vector:
      return make_vector(from.count, from.block_length, from.stride, old, made);
    case Combiner::hvector:
      return make_hvector(from.count, from.block_length, from.stride, old, made);
    case Combiner::subarray:
    case Combiner::darray:
      return build_array(from, old, made);
    default:
      return make_indexed(from.combiner, from.count, slot_at, old, made);
  }
}

NewTypemap build_struct(const Construction& from, FunctionRef<const DatatypeState&(Count)> member,
                        Made made, OperandClass& operands) {
  std::vector<Field> fields;
  fields.reserve(from.count);
  bool has_data = false;
  for (Count index = 0; index < from.count; ++index) {
    const DatatypeState& state = member(index);
    fields.push_back({from.block_lengths[index], from.displacements[index], state.typemap});
    if (fields.back().length == 0 || !state.typemap || state.typemap->size == 0) continue;
    operands = !has_data || operands == state.operands ? state.operands : OperandClass::none;
    has_data = true;
  }
  return make_struct(fields, made);
}

// A library that disagrees on the size has built something else, and nobody knows what.
TypemapPtr approved(NewTypemap type, MPI_Datatype handle) {
  if (!type || type->size != reported_size(handle)) {
    static constinit std::atomic<bool> was_said{false};
    if (!was_said.exchange(true))
      inform(1, "a datatype is past the limits of size or nesting, so its buffers go unchecked");
    return nullptr;
  }
  review_extent(*type);
  return type;
}

}  // namespace

Bounds reported_bounds(MPI_Datatype handle) {
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(handle, &lower_bound, &extent);
  return {lower_bound, extent};
}

Offset reported_size(MPI_Datatype handle) {
  MPI_Count size = 0;
  PMPI_Type_size_x(handle, &size);
  return size;
}

DatatypeState mirror_datatype(MPI_Datatype handle, const Construction& construction,
                              FunctionRef<const DatatypeState&(Count)> old_type, Site site) {
  DatatypeState state;
  if (construction.combiner == Combiner::structure) {
    const Made made{reported_bounds(handle), site};
    state.typemap = approved(build_struct(construction, old_type, made, state.operands), handle);
    return state;
  }
  const DatatypeState& old = old_type(0);
  state.operands = old.operands;
  state.committed = construction.combiner == Combiner::dup && old.committed;
  state.typemap = recall_typemap(construction, old.typemap.get(), site);
  if (state.typemap) return state;
  state.typemap =
      approved(build_from(old.typemap, construction, {reported_bounds(handle), site}), handle);
  if (state.typemap) remember_typemap(state.typemap);
  return state;
}

}  // namespace mpisan
