#pragma once

#include <string_view>
#include <vector>

#include "sanitizer/base/address.h"

namespace mpisan {

struct Typemap;

enum class Combiner : std::uint8_t {
  named,
  pair,  // MPI_DOUBLE_INT and its kin.
  f90_integer,
  f90_real,
  f90_complex,
  dup,
  resized,
  contiguous,
  vector,
  hvector,
  indexed,
  hindexed,
  indexed_block,
  hindexed_block,
  structure,
  subarray,
  darray,
  layer,  // Not the user's: the inner dimensions of a subarray or darray.
};

enum class Order : std::uint8_t { c, fortran };
enum class Distribution : std::uint8_t { none, block, cyclic };

// One dimension of a subarray or darray, in elements.
struct Axis {
  Count size = 0;

  Count subsize = 0;  // Of a subarray.
  Count start = 0;

  Distribution distribution = Distribution::none;  // Of a darray.
  Count block_length = 0;                          // 0 for MPI_DISTRIBUTE_DFLT_DARG.
  Count processes = 1;
};

// The constructor that made a datatype, and its arguments. The lists of the indexed forms and of a
// struct are not repeated here: they are Typemap::blocks, one for one, with displacements in bytes.
struct Recipe {
  Combiner combiner = Combiner::named;
  Order order = Order::c;
  std::string_view name{};            // Of a pair type.
  const Typemap* old_type = nullptr;  // Null for a struct and for predefined types.
  Count count = 0;
  Count block_length = 0;
  Offset stride = 0;       // In extents of old_type for a vector, in bytes for an hvector.
  Offset lower_bound = 0;  // Of a resized type.
  Offset extent = 0;
  std::vector<Axis> axes{};  // In the order in which they were given.
  Count rank = 0;            // Whose share a darray is.
  int precision = -1;        // Of an F90 type; negative where it was left undefined.
  int range = -1;
};

}  // namespace mpisan
