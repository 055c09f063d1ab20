#include "runtime/operations/message_ends.h"

#include "runtime/job/job.h"
#include "runtime/peers/context.h"
#include "sanitizer/one_sided/contacts.h"

namespace mpisan {

void note_message_ends(const Operation& operation) {
  const peers::Context* context = operation.context;
  if (context == nullptr || !context->is_ordered || operation.mode == SendMode::synchronous) return;
  const auto note = [&](const std::optional<Route>& route, bool is_send) {
    if (route && route->peer == MPI_PROC_NULL) contacts.note({.is_send = true});
    if (!route || route->peer < 0 || route->tag < 0) return;
    const int peer = context->world_rank_of_peer(route->peer);
    contacts.note(
        {{context->id, route->tag, is_send ? job.rank : peer, is_send ? peer : job.rank}, is_send});
  };
  note(operation.send, true);
  note(operation.receive, false);
}

}  // namespace mpisan
