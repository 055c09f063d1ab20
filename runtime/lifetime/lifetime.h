#pragma once

#include "runtime/call/call.h"
#include "sanitizer/base/function_ref.h"

// The start and end of the job and of the process.
namespace mpisan {

// Around MPI_Init and MPI_Init_thread.
int initialize(Call& call, FunctionRef<int()> forward);

// Around MPI_Session_init, which needs no MPI_Init.
int open_session(FunctionRef<int()> forward);

// Launchers kill a job when one rank exits with an error. So where any rank has errors to exit
// with, the library's own MPI_Finalize is put off until each is exiting.
int finalize(Call& call, int (*forward)());

// MPI_Finalize deletes the attributes of MPI_COMM_SELF first, so mpisan does before its own last
// checks.
void note_self_attribute(int keyval);

}  // namespace mpisan
