#pragma once

#include "runtime/datatypes/table.h"

namespace mpisan {

// For a handle whose combiner is MPI_COMBINER_NAMED.
DatatypeState describe_named(MPI_Datatype handle);

// For a handle from one of the MPI_Type_create_f90 functions.
DatatypeState describe_f90(MPI_Datatype handle, Recipe recipe);

}  // namespace mpisan
