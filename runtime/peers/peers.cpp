#include "runtime/peers/peers.h"

#include "runtime/peers/agreement.h"
#include "runtime/peers/deadlock.h"
#include "runtime/peers/fatal_errors.h"
#include "runtime/peers/ledger.h"
#include "runtime/peers/sends.h"
#include "sanitizer/options/options.h"

namespace mpisan::peers {
void start() {
  if (!options().peers) return;
  start_dictionary();
  start_sends();
  ledger::start();
  start_tokens();
  deadlock::start();
  channel::open();
  install_stand_in();
  ContextId id = 0;
  for (const MPI_Comm comm : {MPI_COMM_SELF, MPI_COMM_WORLD}) {
    Communicators::discover(comm);
    adopt_communicator(comm, ++id);
  }
}

void finish(const Call& call) {
  if (!channel::is_open) return;
  const Exclusive exclusive;
  name_senders_of_undefined();
  agree_on_end(call, *Communicators::table.find(MPI_COMM_WORLD)->state.context);
  send_all_counts();
  channel::drain();
  ledger::return_unreceived();
  channel::drain();
  channel::close();
}

}  // namespace mpisan::peers
