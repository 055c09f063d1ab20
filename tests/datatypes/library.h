#pragma once

#include <mpi.h>

#include <vector>

#include "runtime/datatypes/datatypes.h"
#include "tests/typemap/samples.h"

namespace mpisan::samples {

#ifdef OPEN_MPI
inline constexpr bool is_open_mpi = true;
#else
inline constexpr bool is_open_mpi = false;
#endif

struct Member {
  MPI_Datatype type;
  MPI_Aint displacement;
  int length = 1;
};

// Makes real datatypes, and frees them when it ends.
class Workshop {
 public:
  Workshop() = default;
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  template <class Constructor, class... Arguments>
  MPI_Datatype make(Constructor constructor, Arguments... arguments) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    constructor(arguments..., &type);
    made_.push_back(type);
    return type;
  }

  MPI_Datatype structure(const std::vector<Member>& members);
  MPI_Datatype resized(MPI_Datatype type, MPI_Aint extent);

  // Of every constructor, in its large-count form too where the library has one.
  // Only a `wild` one has empty parts, negative extents and strides of -1 byte.
  MPI_Datatype random(Dice& dice, int depth, bool wild);

 private:
  std::vector<MPI_Datatype> made_;
};

inline const Typemap& typemap_of(MPI_Datatype type) { return *find_datatype(type).state.typemap; }

}  // namespace mpisan::samples
