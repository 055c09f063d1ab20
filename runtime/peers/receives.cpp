#include "runtime/peers/receives.h"

#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "runtime/peers/ledger.h"
#include "sanitizer/base/pool.h"
#include "sanitizer/exchange/mismatch.h"
#include "sanitizer/report/reporter.h"

namespace mpisan::peers {
namespace {

// Past these, finding the order costs more than it is worth, and messages are only counted.
constexpr int most_earlier_receives = 1024;
constexpr int most_held = 256;

constinit Pool<Receive> pool;

void remove(Receive& receive) {
  receive.context->posted.erase(receive.context->posted.iterator_to(receive));
  pool.recycle(&receive);
}

// An earlier receive that could have taken this message has taken something, perhaps from the same
// stream. Which, only its own completion tells.
bool must_wait(const Receive& receive) {
  Context& context = *receive.context;
  int steps = 0;
  for (auto earlier = context.posted.begin(); context.is_ordered && &*earlier != &receive;
       ++earlier) {
    if (++steps > most_earlier_receives || context.held > most_held) {
      context.is_ordered = false;
    } else if (earlier->accepts(receive.source, receive.tag)) {
      return true;
    }
  }
  return false;
}

// The context may have no owner but its receives, so it is held here.
[[gnu::noinline]] void enter_held(const ContextPtr& context) {
  for (auto next = context->posted.begin(); context->held > 0 && next != context->posted.end();) {
    Receive& receive = *next++;
    if (!receive.is_finished || must_wait(receive)) continue;
    ledger::enter(receive, nullptr);
    --context->held;
    remove(receive);
  }
}

void remove_and_enter_held(Receive& receive) {
  if (receive.context->held == 0) return remove(receive);
  const ContextPtr context = receive.context;
  remove(receive);
  enter_held(context);
}

bool was_cancelled(const Receive& receive, const MPI_Status& status) {
  int is_cancelled = 0;
  if (receive.may_be_cancelled) PMPI_Test_cancelled(&status, &is_cancelled);
  return is_cancelled != 0;
}

bool names_a_peer(const Receive& receive, const MPI_Status& status) {
  return status.MPI_SOURCE >= 0 && status.MPI_SOURCE < receive.context->peer_count() &&
         status.MPI_TAG >= 0;
}

}  // namespace

[[gnu::flatten]] Receive* post(Context& context, int source, int tag, const Origin& origin,
                               const Region& data) {
  const Exclusive exclusive;
  if (!context.receiver.holds()) context.is_ordered = false;
  Receive* receive = pool.make();
  receive->context = context.shared_from_this();
  receive->source = source == MPI_ANY_SOURCE ? source : context.world_rank_of_peer(source);
  receive->tag = tag;
  describe_receive(*receive, origin, data);
  context.posted.push_back(*receive);
  ledger::offer(*receive);
  return receive;
}

void describe_receive(Receive& receive, const Origin& origin, const Region& data) {
  receive.receipt.origin = origin;
  receive.receipt.count = data.count;
  receive.receipt.type = hold(data.type);
}

void note_arrival(Receive& receive, const MPI_Status& status) {
  const Exclusive exclusive;
  if (was_cancelled(receive, status) || !names_a_peer(receive, status)) return;
  receive.source = receive.context->world_rank_of_peer(status.MPI_SOURCE);
  receive.tag = status.MPI_TAG;
  receive.has_arrived = true;
}

[[gnu::flatten]] void finish(Receive& receive, const MPI_Status& status, const Region* buffer) {
  const Exclusive exclusive;
  if (was_cancelled(receive, status)) return remove_and_enter_held(receive);
  note_arrival(receive, status);
  if (!receive.has_arrived) return lose(receive);
  receive.bytes = bytes_of_message(status);
  if (must_wait(receive)) {
    receive.is_finished = true;
    ++receive.context->held;
    return;
  }
  ledger::enter(receive, buffer);
  remove_and_enter_held(receive);
}

void report_truncation(Receive& receive, const MPI_Status& status, bool is_fatal) {
  const Exclusive exclusive;
  note_arrival(receive, status);
  const Receipt& receipt = receive.receipt;
  if (receive.source != MPI_ANY_SOURCE &&
      (is_fatal || !was_reported(Kind::message_truncated, receipt.origin.site))) {
    const Description own = Description::of(receipt.origin, receipt.type.get());
    const Party receiver{job.rank, own, receipt.count};
    std::optional<ledger::Announced> message;
    channel::poll_until(0.5, [&] {
      message = ledger::first_longer_than(receive.source, {receive.context->id, receive.tag},
                                          receiver.bytes());
      return message || !receive.context->is_ordered;
    });
    std::optional<Party> sender;
    if (message) sender.emplace(Party{receive.source, *message->call, message->count});
    report(truncation(sender ? &*sender : nullptr, receiver, receive.source, receive.tag, is_fatal),
           stack_from(receipt.origin.site));
  }
  lose(receive);
}

[[gnu::noinline]] void lose(Receive& receive) {
  const Exclusive exclusive;
  receive.context->stop_counting();
  remove_and_enter_held(receive);
  // The sender's notes still come, and would pile up in the library.
  channel::poll_if_delivered();
}

}  // namespace mpisan::peers
