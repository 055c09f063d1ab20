#include "runtime/peers/sends.h"

#include <array>
#include <set>

#include "runtime/job/job.h"
#include "runtime/peers/waiting.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/exchange/mismatch.h"
#include "sanitizer/report/reporter.h"

namespace mpisan::peers {
namespace {

constexpr int watched_sends_per_site = 4;
constexpr Seconds patience_per_send = 0.5;
constexpr Seconds patience_in_all = 2;

struct OpenRun {
  StreamName stream;
  Address site = 0;
  std::uint64_t type = 0;
  Count count = 0;
  std::uint64_t serial = 0;
  Count length = 0;
  Count length_told = 0;
  bool may_grow = false;
  bool is_ordered = true;
};

struct Destination {
  std::array<OpenRun, 1 << StreamName::slot_bits> runs{};
  bool is_listed = false;
};

struct Sends {
  std::vector<int> destinations;
  std::uint64_t runs = 0;
  GrowOnlyMap<int> watches_left;  // For each site.
  std::set<std::uint64_t> not_taken;
  Seconds waited_in_vain = 0;
};

Sends& sends() {
  static Immortal<Sends> instance;
  return *instance;
}

int& watches_left(Site site) {
  return sends().watches_left.find_or_add(site.return_address,
                                          [] { return watched_sends_per_site; });
}

bool has_patience() { return sends().waited_in_vain < patience_in_all * channel::slowness; }

bool should_watch(const Outgoing& message) {
  // An empty message is a signal: it has nothing to buffer, and cannot grow.
  if (!message.may_be_buffered || message.data.count == 0) return false;
  int& left = watches_left(message.origin.site);
  if (left == 0) return false;
  --left;
  return has_patience() && !may_have_other_callers() &&
         !was_reported(Kind::potential_deadlock, message.origin.site);
}

std::uint64_t type_id(const Region& data) { return data.type == nullptr ? 0 : data.type->id + 1; }

Sent open_run(const Outgoing& message, int dest, bool is_ordered) {
  Destination& destination = state_for<Destination>(dest);
  if (!std::exchange(destination.is_listed, true)) sends().destinations.push_back(dest);
  const StreamName stream{message.context.id, message.tag};
  OpenRun& run = destination.runs[stream.slot()];
  const RunOpened note{stream,
                       ++sends().runs,
                       message.data.count,
                       run.length,
                       introduce(dest, message.origin, message.data.type),
                       should_watch(message),
                       !is_ordered,
                       may_have_other_callers()};
  channel::send(dest, note);
  if (note.is_watched) sends().not_taken.insert(note.serial);
  run = {.stream = stream,
         .site = message.origin.site.return_address,
         .type = type_id(message.data),
         .count = message.data.count,
         .serial = note.serial,
         .length = 1,
         .length_told = note.is_tentative ? 0 : 1,
         .may_grow = !note.is_watched,
         .is_ordered = is_ordered};
  return {dest, stream, note.serial, 0, note.is_watched};
}

void on_count_wanted(int from, const CountWanted& /*note*/, std::string_view /*tail*/) {
  send_counts(from);
}

void on_taken(int /*from*/, const Taken& note, std::string_view /*tail*/) {
  sends().not_taken.erase(note.serial);
}

void on_never_received(int from, const NeverReceived& note, std::string_view tail) {
  const Description send = Description::decode(tail);
  if (was_reported(Kind::request_leak, send.site)) return;
  report(never_received({job.rank, send, note.count}, from, note.tag, note.messages), {send.site});
}

}  // namespace

Sent announce(const Outgoing& message) {
  std::vector<UndefinedPart> undefined;
  if (message.has_definedness) undefined = undefined_parts(message.data);
  const Exclusive exclusive;
  Context& context = message.context;
  const int dest = context.world_rank_of_peer(message.dest);
  const StreamName stream{context.id, message.tag};
  OpenRun& run = state_for<Destination>(dest).runs[stream.slot()];
  // Each run remembers the order that it began under, so a change of that must end it.
  const bool is_ordered = context.sender.holds() && context.is_ordered;
  if (run.may_grow && run.stream == stream && run.site == message.origin.site.return_address &&
      run.count == message.data.count && run.type == type_id(message.data) && undefined.empty() &&
      run.is_ordered == is_ordered) [[likely]] {
    return {dest, stream, run.serial, run.length++};
  }
  send_undefined(dest, UndefinedInRun{}, undefined);
  return open_run(message, dest, is_ordered);
}

void disown(const Sent& sent) {
  if (!sent) return;
  const Exclusive exclusive;
  channel::send(sent.dest, StreamLost{sent.stream});
}

void await_receive(const Call& call, const Origin& origin, const Sent& sent) {
  const auto is_taken = [&] {
    const Exclusive exclusive;
    return !sends().not_taken.contains(sent.serial);
  };
  if (may_have_other_callers() || !has_patience() || is_taken()) return;
  const auto needs = [&](unsigned /*choice*/) { return Needs{need_of(sent, origin)}; };
  const Seconds begin = now();
  const Outcome outcome =
      wait_until({call, needs, Blockage::Kind::imposed, 0.002, patience_per_send}, is_taken);
  if (outcome == Outcome::done) return;
  const Exclusive exclusive;
  watches_left(origin.site) = 0;
  if (outcome == Outcome::timed_out) sends().waited_in_vain += now() - begin;
}

void send_counts(int rank) {
  auto& runs = state_for<Destination>(rank).runs;
  for (std::size_t slot = 0; slot < runs.size(); ++slot) {
    OpenRun& run = runs[slot];
    if (std::exchange(run.length_told, run.length) != run.length)
      channel::send(rank, RunCounted{slot, run.length});
  }
}

void send_all_counts() {
  for (const int rank : sends().destinations) send_counts(rank);
}

void start_sends() {
  channel::listen<CountWanted, on_count_wanted>();
  channel::listen<Taken, on_taken>();
  channel::listen<NeverReceived, on_never_received>();
}

}  // namespace mpisan::peers
