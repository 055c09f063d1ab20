#include "runtime/peers/sends.h"

#include <set>

#include "runtime/job/job.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/exchange/mismatch.h"
#include "sanitizer/report/reporter.h"

namespace mpisan::peers {
namespace {

constexpr int watched_sends_per_site = 4;
constexpr Seconds patience_in_all = 2;

struct OpenRun {
  StreamName stream;
  Address site = 0;
  std::uint64_t type = 0;
  Count count = 0;
  std::uint64_t serial = 0;
  Count length = 0;
  Count length_told = 0;
  RunSlot slot = 0;
  bool may_grow = false;
  bool is_ordered = true;

  bool is_open() const { return serial != 0; }
};

// The runs open to one rank. A stream ends another's run where their hashes meet. If one that was
// ended comes back, the table grows, so that a loop over many tags needs no notes either.
class OpenRuns {
 public:
  OpenRun& place_of(StreamName stream) { return runs_[stream.hash() & mask_]; }

  OpenRun& make_place_for(StreamName stream) {
    const OpenRun& holder = place_of(stream);
    if (holder.is_open() && holder.stream != stream) note_eviction(holder.stream, stream);
    OpenRun& place = place_of(stream);
    if (!place.is_open()) place.slot = slots_++;
    return place;
  }

  std::vector<OpenRun>& all() { return runs_; }
  bool empty() const { return slots_ == 0; }

 private:
  // One stream is kept in mind, for as long as the largest table could have held it.
  void note_eviction(StreamName evicted, StreamName newcomer) {
    if (evictions_ > 0 && newcomer == awaited_) return grow();
    if (evictions_++ % most_open_runs == 0) awaited_ = evicted;
  }

  void grow() {
    constexpr std::size_t most_added_in_all = 8 * most_open_runs;
    static constinit std::size_t added_in_all = 0;
    if (runs_.size() == most_open_runs || added_in_all >= most_added_in_all) return;
    added_in_all += runs_.size();
    evictions_ = 0;
    mask_ = 2 * mask_ + 1;
    for (const OpenRun& run : std::exchange(runs_, std::vector<OpenRun>(mask_ + 1))) {
      if (run.is_open()) place_of(run.stream) = run;
    }
  }

  std::size_t mask_ = 7;
  std::vector<OpenRun> runs_ = std::vector<OpenRun>(mask_ + 1);
  std::size_t evictions_ = 0;
  StreamName awaited_;
  RunSlot slots_ = 0;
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

[[gnu::noinline]] Sent open_run(const Outgoing& message, int dest, bool is_ordered) {
  OpenRuns& runs = state_for<OpenRuns>(dest);
  if (runs.empty()) sends().destinations.push_back(dest);
  const StreamName stream{message.context.id, message.tag};
  OpenRun& run = runs.make_place_for(stream);
  const RunOpened note{stream,
                       ++sends().runs,
                       message.data.count,
                       run.length,
                       run.slot,
                       introduce(dest, message.origin, message.data.type).word,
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
         .slot = run.slot,
         .may_grow = !note.is_watched,
         .is_ordered = is_ordered};
  return {dest, note.is_watched, stream, note.serial, 0};
}

void add_to_run(const Outgoing& message, Sent& sent, const std::vector<UndefinedPart>* undefined) {
  const Exclusive exclusive;
  Context& context = message.context;
  const int dest = context.world_rank_of_peer(message.dest);
  const StreamName stream{context.id, message.tag};
  OpenRun& run = state_for<OpenRuns>(dest).place_of(stream);
  // Each run remembers the order that it began under, so a change of that must end it.
  const bool is_ordered = context.sender.holds() && context.is_ordered;
  if (run.may_grow && run.stream == stream && run.site == message.origin.site.return_address &&
      run.count == message.data.count && run.type == type_id(message.data) &&
      undefined == nullptr && run.is_ordered == is_ordered) [[likely]] {
    sent = {dest, false, stream, run.serial, run.length++};
    return;
  }
  if (undefined != nullptr) channel::send_all(dest, UndefinedInRun{}, *undefined);
  sent = open_run(message, dest, is_ordered);
}

[[gnu::noinline]] void announce_with_undefined(const Outgoing& message, Sent& sent) {
  const std::vector<UndefinedPart> undefined = undefined_parts(message.data);
  add_to_run(message, sent, undefined.empty() ? nullptr : &undefined);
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

[[gnu::flatten]] void announce(const Outgoing& message, Sent& sent) {
  message.has_undefined ? announce_with_undefined(message, sent)
                        : add_to_run(message, sent, nullptr);
}

void disown(const Sent& sent) {
  if (!sent) return;
  const Exclusive exclusive;
  channel::send(sent.dest, StreamLost{sent.stream});
}

bool has_patience() { return sends().waited_in_vain < patience_in_all * channel::slowness; }

bool is_taken(const Sent& sent) {
  const Exclusive exclusive;
  return !sends().not_taken.contains(sent.serial);
}

void stop_watching(Site site, Seconds waited_in_vain) {
  const Exclusive exclusive;
  watches_left(site) = 0;
  sends().waited_in_vain += waited_in_vain;
}

void send_counts(int rank) {
  std::vector<RunCounted::Length> lengths;
  for (OpenRun& run : state_for<OpenRuns>(rank).all()) {
    if (std::exchange(run.length_told, run.length) != run.length)
      lengths.push_back({run.slot, run.length});
  }
  channel::send_all(rank, RunCounted{}, lengths);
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
