#include "runtime/peers/agreement.h"

#include <boost/container/small_vector.hpp>
#include <map>

#include "runtime/job/job.h"
#include "runtime/peers/blocks.h"
#include "runtime/peers/schedule.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers {
namespace {

// No library lets a rank leave a collective before a block as long as this has been taken.
constexpr Offset longest_buffered_block = 64 << 10;
// A real deadlock is to be found first, since ranks that have been let go cannot be asked.
constexpr Seconds before_first_probe = 1.2;
constexpr Seconds first_patience = 2.5;
constexpr Seconds least_patience = 0.001;
constexpr Seconds time_to_report = 4;

struct Token {
  static constexpr Topic topic = Topic::token;
  CollectiveName name;
  Balance balance;  // Void too if a rank has sent its tokens without waiting for the others'.
  Count count;      // Of an even collective's block.
  Terms terms;
  std::uint8_t step;
  Word call;
};

struct SourceArrived {
  static constexpr Topic topic = Topic::source_arrived;
  CollectiveName name;
};

struct Heard {
  int from;
  Token token;
  DescriptionPtr call;
};

}  // namespace

struct Agreement {
  // What the library cannot finish the collective without.
  enum class Reliance : std::uint8_t { nobody, source, everyone };

  CollectiveName name{};
  ContextPtr context;  // Null until this rank has entered.
  Origin origin;
  Terms terms;
  std::string_view operation;
  Count count = 0;
  TypemapPtr type;
  std::optional<int> source;
  Reliance reliance = Reliance::nobody;
  bool is_empty = false;  // Its blocks are all of no elements.

  Schedule schedule;
  int step = 0;        // The one whose token is awaited.
  int steps_told = 0;  // Ahead of `step` once this rank has stopped waiting.
  boost::container::small_vector<Heard, 2> heard;
  Balance balance;
  std::unique_ptr<Blocks> blocks;
  bool has_source_arrived = false;
  bool is_in_use = false;

  bool is_reached() const { return step > schedule.last_step(); }
  Blocks& kept_blocks() {
    return *(blocks == nullptr ? blocks = std::make_unique<Blocks>() : blocks);
  }
};

namespace {

using Reliance = Agreement::Reliance;

struct Agreements {
  std::map<CollectiveName, Agreement> open;
  std::vector<decltype(open)::node_type> spare;  // So that a steady loop does not allocate.
  GrowOnlyMap<Seconds> patience;                 // For each site.
  std::optional<Origin> finalized_by;
  bool has_awaited_report = false;
};

Agreements& all() {
  static Immortal<Agreements> instance;
  return *instance;
}

Agreement* find(CollectiveName name) {
  const auto found = all().open.find(name);
  return found == all().open.end() ? nullptr : &found->second;
}

Agreement& find_or_add(CollectiveName name) {
  if (Agreement* known = find(name)) return *known;
  if (all().spare.empty()) {
    Agreement& added = all().open[name];
    added.name = name;
    return added;
  }
  auto node = std::move(all().spare.back());
  all().spare.pop_back();
  node.key() = node.mapped().name = name;
  return all().open.insert(std::move(node)).position->second;
}

// Null for one that this rank is done with.
Agreement* find_unless_past(CollectiveName name) {
  const Context* context = Context::find(name.context);
  return context != nullptr && context->collectives > name.position ? find(name)
                                                                    : &find_or_add(name);
}

void forget_if_done(Agreement& agreement) {
  constexpr std::size_t most_spare = 8;
  if (agreement.context == nullptr || agreement.is_in_use || !agreement.is_reached() ||
      (agreement.blocks != nullptr && agreement.blocks->awaits_some())) {
    return;
  }
  auto node = all().open.extract(agreement.name);
  if (all().spare.size() == most_spare) return;
  std::destroy_at(&node.mapped());
  std::construct_at(&node.mapped());
  all().spare.push_back(std::move(node));
}

void compare(const Agreement& own, const Heard& heard) {
  const Description& call = *heard.call;
  const Party there{heard.from, call, heard.token.count};
  const bool is_same_call = is_same_function(own.origin.function, call.function) &&
                            own.terms.root == heard.token.terms.root;
  const auto [low, high] = std::minmax(own.terms.is_in_place, heard.token.terms.is_in_place);
  const bool is_same_way = own.operation == call.operation && (low == high || low == Terms::none);
  if (!is_same_call ||
      (!is_same_way && !was_reported(Kind::collective_mismatch, own.origin.site))) {
    const Description here = Description::of(own.origin, own.type.get(), own.operation);
    if (const auto finding = check_terms({job.rank, here, own.count}, own.terms, there,
                                         heard.token.terms, own.name.position)) {
      report(*finding, stack_from(own.origin.site));
    }
  }
  if (is_same_call) compare_blocks(own.origin, {0, own.count, own.type.get()}, there);
}

void tell_next_step(Agreement& agreement) {
  const int step = agreement.steps_told++;
  const int partner = agreement.schedule.tells(step);
  if (partner == Schedule::nobody) return;
  const int rank = agreement.context->world_rank(partner);
  channel::send(
      rank, Token{agreement.name, agreement.balance, agreement.count, agreement.terms,
                  static_cast<std::uint8_t>(step),
                  introduce(rank, agreement.origin, agreement.type.get(), agreement.operation)});
}

void advance(Agreement& agreement) {
  if (agreement.is_reached()) return;
  for (const Schedule& schedule = agreement.schedule; !agreement.is_reached(); ++agreement.step) {
    if (agreement.steps_told == agreement.step) tell_next_step(agreement);
    if (schedule.hears(agreement.step) == Schedule::nobody) continue;
    const auto heard =
        std::find_if(agreement.heard.begin(), agreement.heard.end(),
                     [&](const Heard& each) { return each.token.step == agreement.step; });
    if (heard == agreement.heard.end()) return;
    // An extra rank's partner counts it in, and gives it the sum.
    if (schedule.is_extra()) agreement.balance = {};
    agreement.balance += heard->token.balance;
    agreement.heard.erase(heard);
  }
  if (agreement.balance.is_off())
    agreement.kept_blocks().send_each(*agreement.context, agreement.name, agreement.origin);
}

// No token for a collective that this rank has not entered will ever be matched.
void refuse(const Heard& heard) {
  channel::send(heard.from, Token{heard.token.name,
                                  {.is_void = true},
                                  0,
                                  {},
                                  heard.token.step,
                                  introduce(heard.from, *all().finalized_by, nullptr)});
}

void on_token(int from, const Token& token, std::string_view /*tail*/) {
  Agreement& agreement = find_or_add(token.name);
  const Heard& heard = agreement.heard.emplace_back(Heard{from, token, look_up(from, token.call)});
  if (agreement.context == nullptr) {
    if (all().finalized_by && heard.call->function != all().finalized_by->function) refuse(heard);
    return;
  }
  compare(agreement, heard);
  advance(agreement);
  forget_if_done(agreement);
}

void on_source_arrived(int /*from*/, const SourceArrived& note, std::string_view /*tail*/) {
  if (Agreement* agreement = find_unless_past(note.name)) agreement->has_source_arrived = true;
}

void on_block(int from, const BlockSent& note, std::string_view /*tail*/) {
  if (Agreement* agreement = find_unless_past(note.name)) {
    agreement->kept_blocks().hear(from, note, agreement->origin);
    forget_if_done(*agreement);
  }
}

void on_undefined(int from, const UndefinedInBlock& note, std::string_view tail) {
  if (!shadow().tracks_definedness()) return;
  if (Agreement* agreement = find_unless_past(note.name))
    agreement->kept_blocks().hear_undefined(from, note, tail);
}

Reliance reliance_of(const Collective& collective, const Context& context, Offset even_bytes) {
  if (collective.synchrony == Synchrony::all || even_bytes > longest_buffered_block)
    return Reliance::everyone;
  const Side& receives = collective.receives;
  if (receives.size == 0 || !receives.neighbors.empty() || bytes_in(receives.at(0)) == 0 ||
      std::any_of(receives.blocks.begin(), receives.blocks.end(),
                  [](const Region& block) { return bytes_in(block) == 0; })) {
    return Reliance::nobody;
  }
  if (receives.size == context.size()) return Reliance::everyone;
  return collective.source && collective.source != context.own_index() ? Reliance::source
                                                                       : Reliance::nobody;
}

// The one block of an even collective.
const Region& even_block(const Collective& collective) {
  return collective.receives.size > 0 ? collective.receives.block : collective.sends.block;
}

void compare_own_sides(const Origin& origin, const Collective& collective) {
  const Region& sent = collective.sends.block;
  const Region& block = even_block(collective);
  const auto signature_of = [](const Region& each) {
    return each.type == nullptr ? Signature{} : each.type->signature.repeated(each.count);
  };
  const bool is_same = sent.count == block.count && sent.type == block.type;
  if (collective.sends.size > 0 && !is_same && signature_of(sent) != signature_of(block))
    compare_blocks(origin, block, {job.rank, Description::of(origin, sent.type), sent.count});
}

Needs needs_of_rank(const Agreement& agreement, int index, int step) {
  return {{.what = Waiter::For::collective,
           .rank = agreement.context->world_rank(index),
           .sent = {.stream = {agreement.name.context}, .serial = agreement.name.position},
           .step = step,
           .origin = agreement.origin}};
}

Needs needs_of_token(const Agreement& agreement) {
  if (agreement.is_reached()) return {};
  return needs_of_rank(agreement, agreement.schedule.hears(agreement.step), agreement.step);
}

// Whether the agreement is reached after one more note.
bool try_to_reach(const Agreement& agreement, bool source_suffices = false) {
  const auto is_over = [&] {
    const Exclusive exclusive;
    return agreement.is_reached() || (source_suffices && agreement.has_source_arrived);
  };
  return is_over() || (channel::poll_one() && is_over());
}

// The others must not be kept waiting by a rank that has gone into the library.
void stop_waiting(Agreement& agreement) {
  agreement.balance.is_void = true;
  while (agreement.steps_told <= agreement.schedule.last_step()) tell_next_step(agreement);
}

// A site whose waits run out, be it from imbalance or a cycle that cannot be proven, gets less.
void await_briefly(const Call& call, Agreement& agreement) {
  Seconds& patience = all().patience.find_or_add(agreement.origin.site.return_address,
                                                 [] { return first_patience; });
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
  if (agreement.balance.is_off() && agreement.balance.amounts != 0 &&
      !was_reported(Kind::collective_mismatch, agreement.origin.site) &&
      !std::exchange(all().has_awaited_report, true)) {
    channel::poll_until(time_to_report, [] { return false; });
  }
}

}  // namespace

Agreement& enter(Context& context, const Origin& origin, Collective&& collective,
                 FunctionRef<bool()> check_buffers) {
  const Exclusive exclusive;
  Agreement& agreement = find_or_add({context.id, context.collectives++});
  agreement.context = context.shared_from_this();
  agreement.is_in_use = true;
  agreement.origin = origin;
  agreement.terms = collective.terms;
  agreement.operation = collective.operation;
  agreement.source = collective.source;
  agreement.schedule = {context.own_index(), context.size()};
  if (collective.is_uneven) {
    agreement.balance = balance_of(collective, context.own_index());
  } else if (const Region& block = even_block(collective); block.count > 0) {
    agreement.count = block.count;
    if (block.type != nullptr) agreement.type = block.type->shared_from_this();
  } else {
    agreement.is_empty = collective.sends.size + collective.receives.size > 0;
  }
  // The first token goes out before any report, so that the partner can make its own.
  if (agreement.schedule.hears(0) == Schedule::nobody) agreement.steps_told = ++agreement.step;
  tell_next_step(agreement);

  const bool has_definedness =
      check_buffers() && collective.operation.empty() && shadow().tracks_definedness();
  if (!collective.is_uneven) compare_own_sides(origin, collective);
  agreement.reliance =
      reliance_of(collective, context, bytes_in({0, agreement.count, agreement.type.get()}));
  if (collective.is_uneven || has_definedness) agreement.kept_blocks().keep(collective);
  if (has_definedness) agreement.blocks->send_undefined(context, agreement.name, origin);
  for (const Heard& heard : agreement.heard) compare(agreement, heard);
  advance(agreement);
  return agreement;
}

void await(const Call& call, Agreement& agreement) {
  // The libraries return from these at once, so a cycle through one would be of our making.
  if (agreement.is_empty) {
    const Exclusive exclusive;
    return stop_waiting(agreement);
  }
  const auto needs = [&](unsigned /*choice*/) { return needs_of(agreement); };
  if (agreement.reliance != Reliance::nobody) {
    const bool source_suffices = agreement.reliance == Reliance::source;
    wait_until({call, needs}, [&] { return try_to_reach(agreement, source_suffices); });
  }
  if (!try_to_reach(agreement)) await_briefly(call, agreement);
  if (agreement.balance.is_void && agreement.source == agreement.context->own_index()) {
    const Exclusive exclusive;
    for (int index = 0; index < agreement.context->size(); ++index) {
      if (index != *agreement.source)
        channel::send(agreement.context->world_rank(index), SourceArrived{agreement.name});
    }
  }
  await_report(agreement);
}

Needs needs_of(const Agreement& agreement) {
  if (agreement.reliance == Reliance::everyone) return needs_of_token(agreement);
  if (agreement.reliance == Reliance::nobody || agreement.is_reached()) return {};
  return needs_of_rank(agreement, *agreement.source, 0);
}

void await_verdict(Agreement& agreement) {
  channel::poll_until(time_to_report, [&] { return agreement.is_reached(); });
  await_report(agreement);
}

void leave(Agreement& agreement, bool has_received) {
  const Exclusive exclusive;
  const bool may_be_undefined = has_received && shadow().tracks_definedness();
  if (!agreement.is_reached() || may_be_undefined) channel::poll();
  if (may_be_undefined && agreement.blocks != nullptr)
    agreement.blocks->restore_undefined(agreement.origin);
  agreement.is_in_use = false;
  forget_if_done(agreement);
}

void agree(const Call& call, Context* context, Synchrony synchrony) {
  if (context == nullptr || !channel::is_open || call.is_refused()) return;
  Agreement& agreement = enter(*context, call.origin(), {synchrony}, [] { return false; });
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
  Agreement& agreement = enter(world, call.origin(), {Synchrony::all}, [] { return false; });
  all().finalized_by = call.origin();
  for (const auto& [name, other] : all().open) {
    if (other.context != nullptr) continue;
    for (const Heard& heard : other.heard) refuse(heard);
  }
  const auto needs = [](unsigned /*choice*/) { return Needs{}; };
  wait_until({call, needs, Blockage::Kind::final}, [&] { return try_to_reach(agreement); });
  leave(agreement, false);
}

Absence find_absentee(ContextId context_id, std::uint64_t position, int step) {
  const Context* context = Context::find(context_id);
  if (context != nullptr && context->collectives <= position) return {.is_this_rank = true};
  const Agreement* agreement = find({context_id, position});
  if (agreement == nullptr || agreement->context == nullptr || agreement->step >= step) return {};
  return {false, needs_of_token(*agreement).front().rank, agreement->step};
}

void start_agreements() {
  channel::listen<Token, on_token>();
  channel::listen<SourceArrived, on_source_arrived>();
  channel::listen<BlockSent, on_block>();
  channel::listen<UndefinedInBlock, on_undefined>();
}

}  // namespace mpisan::peers
