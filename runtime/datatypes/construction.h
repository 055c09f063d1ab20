#pragma once

#include <cstring>

#include "runtime/datatypes/table.h"
#include "sanitizer/transfer/plain_types.h"

namespace mpisan {

// An array of int, MPI_Aint or MPI_Count, so that one function serves all forms of a constructor.
class Numbers {
 public:
  Numbers() = default;
  template <class Number>
  Numbers(const Number* data) : data_(data), width_(sizeof(Number)) {
    static_assert(sizeof(Number) == sizeof(int) || sizeof(Number) == sizeof(Count));
  }

  Count operator[](Count index) const {
    if (width_ == sizeof(int)) return static_cast<const int*>(data_)[index];
    Count number = 0;
    std::memcpy(&number, static_cast<const char*>(data_) + index * width_, sizeof number);
    return number;
  }

  Region region(Count length) const {
    return {address_of(data_), length,
            width_ == sizeof(int) ? &plain_integer<int>() : &plain_integer<Count>()};
  }

 private:
  const void* data_ = nullptr;
  Offset width_ = 0;
};

// The arguments of a datatype constructor. Each combiner uses the fields that it has parameters
// for.
struct Construction {
  Combiner combiner = Combiner::dup;
  Count count = 0;  // Or the number of dimensions.
  Count block_length = 0;
  Offset stride = 0;
  Numbers block_lengths{};
  Numbers displacements{};
  Bounds bounds{};
  MPI_Datatype old_type = MPI_DATATYPE_NULL;
  const MPI_Datatype* member_types = nullptr;  // Of a struct, in place of old_type.

  Count group_size = 0;
  Count rank = 0;
  Numbers sizes{};
  Numbers subsizes{};
  Numbers starts{};
  Numbers distributions{};
  Numbers distribution_arguments{};
  Numbers processes{};
  int order = MPI_ORDER_C;

  bool has_one_block_length() const {
    return combiner != Combiner::indexed && combiner != Combiner::hindexed &&
           combiner != Combiner::structure;
  }
};

}  // namespace mpisan
