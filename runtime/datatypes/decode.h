#pragma once

#include "runtime/datatypes/table.h"

namespace mpisan {

// Asks the library what a valid handle is. It is taken to be committed, since no call tells.
// The typemap is null past 1,024 levels or 100,000 parts that are not in the table.
DatatypeState decode_datatype(MPI_Datatype handle);

// Named, or from one of the MPI_Type_create_f90 functions.
bool is_predefined(MPI_Datatype handle);

// How a datatype was made, and the lengths of the arrays that MPI_Type_get_contents fills.
struct TypeEnvelope {
  Count integers = 0;
  Count addresses = 0;
  Count large_counts = 0;
  Count datatypes = 0;
  int combiner = MPI_UNDEFINED;
};
TypeEnvelope envelope_of(MPI_Datatype handle);

}  // namespace mpisan
