#include "runtime/interceptors/datatype_arguments.h"

#include <fmt/core.h>

namespace mpisan {
namespace {

bool reads(Call& call, Numbers numbers, Count length, const char* argument) {
  return call.use(numbers.region(length), Access::read, argument);
}

bool reads_counts(Call& call, Numbers numbers, Count length, const char* argument) {
  if (!reads(call, numbers, length, argument)) return false;
  for (Count index = 0; index < length; ++index) {
    if (numbers[index] >= 0) continue;
    Objection objection = negative("length", numbers[index]);
    objection.problem += fmt::format(", in entry {} of {} of its {}", index + 1, length, argument);
    return call.object(std::move(objection));
  }
  return true;
}

bool check_members(Call& call, const Construction& given) {
  if (!call.reads(given.member_types, given.count, "array_of_types")) return false;
  for (Count index = 0; index < given.count; ++index)
    if (call.datatype(given.member_types[index], "member type") == nullptr) return false;
  return true;
}

bool check_lists(Call& call, const Construction& given) {
  return (given.has_one_block_length() ||
          reads_counts(call, given.block_lengths, given.count, "array_of_blocklengths")) &&
         reads(call, given.displacements, given.count, "array_of_displacements");
}

// MPICH lets most of these through, so the program may go on.
bool object_to_axis(Call& call, const Construction& given, Count axis, std::string_view problem,
                    std::string fix = {}) {
  return call.object(tolerated(other_objection(
      fmt::format("is given {} in dimension {} of {}", problem, axis + 1, given.count),
      std::move(fix))));
}

bool check_subarray(Call& call, const Construction& given) {
  if (!reads_counts(call, given.sizes, given.count, "array_of_sizes") ||
      !reads_counts(call, given.subsizes, given.count, "array_of_subsizes") ||
      !reads(call, given.starts, given.count, "array_of_starts"))
    return false;
  for (Count axis = 0; axis < given.count; ++axis) {
    const Count size = given.sizes[axis];
    const Count subsize = given.subsizes[axis];
    const Count start = given.starts[axis];
    if (subsize == 0)
      return object_to_axis(call, given, axis, "a subsize of 0",
                            "where there is no data, use a count of 0 or an empty contiguous type");
    if (start < 0 || subsize > size - start)
      return object_to_axis(
          call, given, axis,
          fmt::format("a start of {} and a subsize of {}, which leave the size of {}", start,
                      subsize, size),
          "starts count from 0, also in Fortran, and sizes are those of the whole array");
  }
  return true;
}

bool check_distribution(Call& call, const Construction& given, Count axis) {
  const Count size = given.sizes[axis];
  const Count processes = given.processes[axis];
  const Count distribution = given.distributions[axis];
  const Count length = given.distribution_arguments[axis];
  const auto object = [&](std::string_view problem, std::string fix = {}) {
    return object_to_axis(call, given, axis, problem, std::move(fix));
  };
  if (size == 0) return object("a size of 0");
  if (processes == 0) return object("0 processes", "MPI_Dims_create can fill in the grid");
  if (distribution == MPI_DISTRIBUTE_NONE) return true;
  if (distribution != MPI_DISTRIBUTE_BLOCK && distribution != MPI_DISTRIBUTE_CYCLIC)
    return object(fmt::format("the unknown distribution {}", distribution));
  if (length == MPI_DISTRIBUTE_DFLT_DARG) return true;
  if (length <= 0) return object(fmt::format("a block length of {}", length));
  if (distribution == MPI_DISTRIBUTE_BLOCK && length * processes < size)
    return object(fmt::format("{} blocks of {} for a size of {}", processes, length, size),
                  "use MPI_DISTRIBUTE_DFLT_DARG, or MPI_DISTRIBUTE_CYCLIC to deal out the rest");
  return true;
}

bool check_darray(Call& call, const Construction& given) {
  if (!call.within(given.group_size, 1, INT32_MAX, "size") ||
      !call.within(given.rank, 0, given.group_size - 1, "rank") ||
      !reads_counts(call, given.sizes, given.count, "array_of_gsizes") ||
      !reads(call, given.distributions, given.count, "array_of_distribs") ||
      !reads(call, given.distribution_arguments, given.count, "array_of_dargs") ||
      !reads_counts(call, given.processes, given.count, "array_of_psizes"))
    return false;
  double grid = 1;  // Exact wherever it could equal the size, and it cannot overflow.
  for (Count axis = 0; axis < given.count; ++axis) {
    if (!check_distribution(call, given, axis)) return false;
    grid *= static_cast<double>(given.processes[axis]);
  }
  return given.count == 0 || grid == static_cast<double>(given.group_size) ||
         call.object(tolerated(other_objection(fmt::format(
             "is given a grid of {:.0f} processes for a size of {}", grid, given.group_size))));
}

bool check_array(Call& call, const Construction& given) {
  if (!call.count(given.count, "number of dimensions")) return false;
  if (given.order != MPI_ORDER_C && given.order != MPI_ORDER_FORTRAN)
    return call.object(other_objection(fmt::format("is given {} as its order", given.order),
                                       "pass MPI_ORDER_C or MPI_ORDER_FORTRAN"));
  return given.combiner == Combiner::subarray ? check_subarray(call, given)
                                              : check_darray(call, given);
}

}  // namespace

bool check_construction(Call& call, const Construction& given) {
  const Combiner combiner = given.combiner;
  if (combiner != Combiner::structure && call.datatype(given.old_type, "oldtype") == nullptr)
    return false;
  if (combiner == Combiner::subarray || combiner == Combiner::darray)
    return check_array(call, given);
  if (!call.count(given.count)) return false;
  if (given.count == 0) return true;
  if (!call.count(given.block_length, "block length")) return false;
  if (combiner == Combiner::contiguous || combiner == Combiner::vector ||
      combiner == Combiner::hvector)
    return true;
  return check_lists(call, given) &&
         (combiner != Combiner::structure || check_members(call, given));
}

}  // namespace mpisan
