#include "runtime/peers/deadlock.h"

#include <limits>
#include <map>
#include <optional>

#include "runtime/job/job.h"
#include "runtime/peers/ledger.h"
#include "runtime/peers/sends.h"
#include "runtime/peers/tokens.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan::peers::deadlock {
namespace {

using For = Waiter::For;
using Kind = Blockage::Kind;

// The library is given this long to complete a send that it means to buffer.
constexpr Seconds before_real_probe = 0.5;
constexpr Seconds between_probes = 0.2;
constexpr Seconds probe_lifetime = 20;
// A rank that computes for hours is not to come back to a heap of queries.
constexpr int most_unseen_queries = 64;

struct Probe {
  int initiator;
  std::uint64_t serial;
  bool is_imposed;

  auto operator<=>(const Probe&) const = default;
};

// Where an answer goes.
struct Asker {
  int rank;
  std::uint64_t visit;
  std::size_t need;
};

struct Query {
  static constexpr Topic topic = Topic::query;
  Probe probe;
  Asker asker;
  For what;
  Sent sent;
  int step;
};

struct QuerySeen {
  static constexpr Topic topic = Topic::query_seen;
};

struct Answer {
  static constexpr Topic topic = Topic::answer;
  Probe probe;
  Asker asker;
  bool meets_initiator;
  int waiters;
};

// A probe's passage through this rank.
struct Visit {
  std::uint64_t serial;
  Seconds began;
  std::optional<Asker> parent;
  Needs needs;
  std::size_t answers = 0;
  bool meets_initiator = false;
  Waiters waiters{};
};

struct Blocked {
  const Blockage& blockage;
  Seconds since;
  Seconds next_probe;
  std::map<Probe, Visit> visits{};
  int proofs = 0;
  Waiters proof{};
};

struct Addressee {
  int unseen_queries = 0;
};

std::optional<Blocked>& blocked() {
  static Immortal<std::optional<Blocked>> instance;
  return *instance;
}

constinit std::uint64_t serials = 0;

void send_query(int rank, const Query& query) {
  int& unseen = state_for<Addressee>(rank).unseen_queries;
  if (unseen >= most_unseen_queries) return;
  ++unseen;
  if (query.what == For::receive) send_counts(rank);
  channel::send(rank, query);
}

void ask(const Probe& probe, const Visit& visit, std::size_t index) {
  const Need& need = visit.needs[index];
  send_query(need.rank, {probe, {job.rank, visit.serial, index}, need.what, need.sent, need.step});
}

void answer(const Probe& probe, const Asker& asker, bool meets_initiator, const Waiters& waiters) {
  send_counts(asker.rank);
  channel::send(asker.rank, Answer{probe, asker, meets_initiator, waiters.count()},
                waiters.bytes());
}

Waiter describe_self(const Needs& needs, int peer) {
  const Origin call = blocked()->blockage.call.origin();
  Waiter waiter{.rank = job.rank, .call = Description::of(call), .request = {}};
  if (needs.empty()) return waiter;
  waiter.what = needs.front().what;
  waiter.peer = peer;
  const auto is_other = [&](const Need& need) {
    return need.rank != peer && need.rank != job.rank;
  };
  if (waiter.what == For::message)
    waiter.other_peers = static_cast<int>(std::count_if(needs.begin(), needs.end(), is_other));
  waiter.tag = needs.front().sent.stream.tag;
  const Origin& request = needs.front().origin;
  if (request.site && request.site != call.site) waiter.request = Description::of(request);
  return waiter;
}

// One need is asked about first and the others after its answer, since most probes lead nowhere.
void visit(const Probe& probe, const std::optional<Asker>& parent) {
  const Seconds time = now();
  std::erase_if(blocked()->visits,
                [&](const auto& each) { return time - each.second.began > probe_lifetime; });
  const std::uint64_t serial = ++serials;
  const Blockage& blockage = blocked()->blockage;
  Needs needs = blockage.needs(static_cast<unsigned>(spread(serial * serial + job.rank, 24)));
  if (blockage.kind == Kind::final) {
    blocked()->visits.emplace(probe, Visit{serial, time, parent, {}});
    answer(probe, *parent, false, Waiters(describe_self({}, 0)));
  } else if (!needs.empty()) {
    if (needs.front().rank == job.rank) std::swap(needs.front(), needs.back());
    ask(probe,
        blocked()
            ->visits.emplace(probe, Visit{serial, time, parent, std::move(needs)})
            .first->second,
        0);
  }
}

// Of the ranks that wait for each other, only the lowest one's probe need get through.
bool lets_pass(const Probe& probe) {
  const Kind kind = blocked()->blockage.kind;
  if (kind == Kind::final) return true;
  const bool has_priority = probe.initiator <= job.rank;
  if (probe.is_imposed) return kind == Kind::real || has_priority;
  return kind == Kind::real && has_priority && now() - blocked()->since > before_real_probe;
}

void on_query(int from, const Query& query, std::string_view /*tail*/) {
  channel::send(from, QuerySeen{});
  if (query.what == For::collective) {
    const Absence absence = find_absentee(query.sent.stream.context, query.sent.serial, query.step);
    if (!absence.is_this_rank) {
      Query passed_on = query;
      passed_on.step = absence.step;
      if (absence.rank) send_query(*absence.rank, passed_on);
      return;
    }
  }
  if (!blocked() || !lets_pass(query.probe)) return;
  if (query.what == For::receive && ledger::may_be_taken(from, query.sent)) return;
  const bool is_initiator = query.probe.initiator == job.rank;
  if (blocked()->visits.contains(query.probe)) {
    answer(query.probe, query.asker, is_initiator, {});
  } else if (!is_initiator) {
    visit(query.probe, query.asker);
  }
}

void on_query_seen(int from, const QuerySeen& /*note*/, std::string_view /*tail*/) {
  --state_for<Addressee>(from).unseen_queries;
}

void on_answer(int from, const Answer& note, std::string_view tail) {
  if (!blocked()) return;
  const auto found = blocked()->visits.find(note.probe);
  if (found == blocked()->visits.end() || found->second.serial != note.asker.visit) return;
  Visit& visit = found->second;
  const Need& need = visit.needs[note.asker.need];
  if (need.what == For::message &&
      ledger::may_have_message(from, need.sent.stream.context, need.sent.stream.tag,
                               need.spoken_for)) {
    return;
  }
  if (++visit.answers == 1) {
    visit.waiters = Waiters(describe_self(visit.needs, from));
    for (std::size_t index = 1; index < visit.needs.size(); ++index) ask(note.probe, visit, index);
  }
  visit.waiters.append({note.waiters, tail});
  visit.meets_initiator = visit.meets_initiator || note.meets_initiator;
  if (visit.answers < visit.needs.size()) return;
  if (visit.parent) return answer(note.probe, *visit.parent, visit.meets_initiator, visit.waiters);
  // An imposed wait for ranks that are stuck by themselves is not what holds them.
  if (note.probe.is_imposed && !visit.meets_initiator) return;
  ++blocked()->proofs;
  blocked()->proof = visit.waiters;
}

}  // namespace

bool declare(const Blockage& blockage, Seconds since) {
  const Exclusive exclusive;
  if (blocked() || (may_have_other_callers() && blockage.kind != Kind::final)) return false;
  const bool is_imposed = blockage.kind == Kind::imposed;
  blocked().emplace(
      Blocked{blockage, since, since + (is_imposed ? blockage.first_probe : before_real_probe)});
  return true;
}

void withdraw() {
  const Exclusive exclusive;
  blocked().reset();
}

bool investigate(Seconds time) {
  const Exclusive exclusive;
  Blocked& state = *blocked();
  const Blockage& blockage = state.blockage;
  if (blockage.kind == Kind::final) return false;
  const bool is_imposed = blockage.kind == Kind::imposed;
  if (is_imposed && state.proofs > 0) {
    if (!was_reported(mpisan::Kind::potential_deadlock, blockage.call.origin().site))
      report(potential_deadlock(state.proof), backtrace(blockage.call.caller().frame));
    return true;
  }
  // The second proof makes a round trip after the first, behind any message still being buffered.
  if (state.proofs > 1) {
    report(mpisan::deadlock(state.proof), backtrace(blockage.call.caller().frame));
    state.proofs = 0;
    state.next_probe = std::numeric_limits<Seconds>::infinity();
  }
  if (time < state.next_probe) return false;
  state.next_probe = time + std::min(between_probes, time - state.since);
  visit({job.rank, ++serials, is_imposed}, std::nullopt);
  return false;
}

void start() {
  channel::listen<Query, on_query>();
  channel::listen<QuerySeen, on_query_seen>();
  channel::listen<Answer, on_answer>();
}

}  // namespace mpisan::peers::deadlock
