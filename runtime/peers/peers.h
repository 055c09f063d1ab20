#pragma once

#include "runtime/call/call.h"

// The checks across ranks, which run in the ranks themselves:
//
//   channel, dictionary     notes between the ranks
//   context                 communicators, under names that all their ranks know
//   sends, receives, ledger messages: signatures, truncation, and those never received
//   tokens, blocks          collectives
//   needs, deadlock         what a rank waits for, and the proof that it will not come
//   waiting                 the one wait loop
//   agreement, buffering    the waits that mpisan adds: before a collective, and after a send
//
// operations/traffic.h ties them to the life of an operation.
namespace mpisan::peers {

// After MPI_Init. It does nothing with `peers=0`.
void start();

// In MPI_Finalize: waits for all ranks, and reports what is left between them. job.peers is then
// free for plain collectives.
void finish(const Call& call);

}  // namespace mpisan::peers
