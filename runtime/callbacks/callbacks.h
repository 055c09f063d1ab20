#pragma once

#include <mpi.h>

#include <span>

#include "runtime/call/call.h"
#include "runtime/callbacks/callback.h"

// The program's reduction callbacks. The library is given a guard in place of each, which passes
// on the very arguments that it gets: nothing is copied or converted, so no result can change.
namespace mpisan {

// Makes an operation by `create(guard)`, which leaves its handle in `*op`.
int create_guarded_operator(Call& call, Address function, Convention convention, const MPI_Op* op,
                            FunctionRef<int(Address guard)> create);

// A call is about to reduce `operands` with an operation of the program's.
void note_reduction(Call& call, MPI_Op op, std::span<Transfer> operands);

}  // namespace mpisan
