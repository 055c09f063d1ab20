#pragma once

#include <mpi.h>

#include <span>

#include "runtime/call/call.h"

// The program's reduction callbacks. The library is given a guard in place of each, which passes
// on the very arguments that it gets: nothing is copied or converted, so no result can change.
namespace mpisan {

// How the library will pass a callback its length and its datatype.
enum class Convention : std::uint8_t {
  c,            // int*, MPI_Datatype*
  large_count,  // MPI_Count*, MPI_Datatype*
  fortran,      // MPI_Fint*, MPI_Fint*
  cxx_binding,  // int, const MPI::Datatype&
  extra_state,  // MPI_Count, MPI_Datatype
};

// Makes an operation by `create(guard)`, which leaves its handle in `*op`.
int create_guarded_operator(Call& call, Address function, Convention convention, const MPI_Op* op,
                            FunctionRef<int(Address guard)> create);

// A call is about to reduce `operands` with an operation of the program's.
void note_reduction(Call& call, MPI_Op op, std::span<Transfer> operands);

}  // namespace mpisan
