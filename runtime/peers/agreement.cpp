#include "runtime/peers/agreement.h"

#include "runtime/peers/waiting.h"
#include "sanitizer/report/reporter.h"

namespace mpisan::peers {
namespace {

using Reliance = Agreement::Reliance;

// A real deadlock is to be found first, since ranks that have been let go cannot be asked.
constexpr Seconds before_first_probe = 1.2;
constexpr Seconds first_patience = 2.5;
constexpr Seconds least_patience = 0.001;
constexpr Seconds time_to_report = 4;

// Whether the agreement is reached after one more note.
bool try_to_reach(const Agreement& agreement, bool source_suffices = false) {
  const auto is_over = [&] {
    const Exclusive exclusive;
    return agreement.is_reached() || (source_suffices && agreement.has_source_arrived);
  };
  return is_over() || (channel::poll_one() && is_over());
}

// A site whose waits run out, be it from imbalance or a cycle that cannot be proven, gets less.
[[gnu::noinline]] void await_briefly(const Call& call, Agreement& agreement) {
  static constinit GrowOnlyMap<Seconds> patiences;
  Seconds& patience =
      patiences.find_or_add(agreement.origin.site.return_address, [] { return first_patience; });
  const auto needs = [&](unsigned /*choice*/) { return needs_of_token(agreement); };
  const Seconds first_probe = std::min(before_first_probe, patience / 2);
  const Outcome outcome = wait_until({call, needs, Blockage::Kind::imposed, first_probe, patience},
                                     [&] { return try_to_reach(agreement); });
  if (outcome == Outcome::done) return;
  const Exclusive exclusive;
  patience = outcome == Outcome::released ? least_patience : std::max(patience / 2, least_patience);
  if (!agreement.is_reached()) stop_waiting(agreement);
}

// Some rank is about to end the job, unless the user has suppressed its finding.
void await_report(const Agreement& agreement) {
  static constinit bool has_awaited = false;
  if (agreement.balance.is_off() && agreement.balance.amounts != 0 &&
      !was_reported(Kind::collective_mismatch, agreement.origin.site) &&
      !std::exchange(has_awaited, true)) {
    channel::poll_until(time_to_report, [] { return false; });
  }
}

constexpr auto no_buffers = [] { return Definedness::untracked; };

}  // namespace

void await(const Call& call, Agreement& agreement) {
  // The libraries return from an empty one at once, so a cycle through it would be of our making.
  if (agreement.is_empty || !channel::may_make_progress()) {
    const Exclusive exclusive;
    return stop_waiting(agreement);
  }
  const auto needs = [&](unsigned /*choice*/) { return needs_of(agreement); };
  if (agreement.reliance != Reliance::nobody) {
    const bool source_suffices = agreement.reliance == Reliance::source;
    wait_until({call, needs}, [&] { return try_to_reach(agreement, source_suffices); });
  }
  if (!try_to_reach(agreement)) await_briefly(call, agreement);
  if (agreement.balance.is_void && agreement.source == agreement.context->own_index())
    announce_source(agreement);
  await_report(agreement);
}

void await_verdict(Agreement& agreement) {
  channel::poll_until(time_to_report, [&] { return agreement.is_reached(); });
  await_report(agreement);
}

void agree(const Call& call, Context* context, Synchrony synchrony) {
  if (context == nullptr || !channel::is_open || call.is_refused()) return;
  Agreement& agreement = enter(*context, call.origin(), {synchrony}, no_buffers);
  await(call, agreement);
  leave(agreement, false);
}

ContextPtr agree_on_offspring(const Call& call, const CommunicatorState* comm) {
  Context* context = context_of(comm);
  if (context == nullptr || call.is_refused()) return nullptr;
  ContextPtr offspring = context->duplicate(context->name_offspring());
  agree(call, context, Synchrony::all);
  return offspring;
}

void agree_on_end(const Call& call, Context& world) {
  const Exclusive exclusive;
  Agreement& agreement = enter(world, call.origin(), {Synchrony::all}, no_buffers);
  refuse_others(call.origin());
  const auto needs = [](unsigned /*choice*/) { return Needs{}; };
  wait_until({call, needs, Blockage::Kind::final}, [&] { return try_to_reach(agreement); });
  leave(agreement, false);
}

}  // namespace mpisan::peers
