#include "runtime/peers/tokens.h"

#include <boost/intrusive/set.hpp>

#include "runtime/job/job.h"
#include "sanitizer/base/pool.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers {
namespace {

// No library lets a rank leave a collective before a block as long as this has been taken.
constexpr Offset longest_buffered_block = 64 << 10;

struct SourceArrived {
  static constexpr Topic topic = Topic::source_arrived;
  CollectiveName name;
};

using Reliance = Agreement::Reliance;

struct NameOf {
  using type = CollectiveName;  // NOLINT(readability-identifier-naming): Boost's name.
  const CollectiveName& operator()(const Agreement& agreement) const { return agreement.name; }
};

struct Agreements {
  boost::intrusive::set<Agreement, boost::intrusive::key_of_value<NameOf>> open;
  Agreement* latest = nullptr;  // Outside `open`, since it is mostly the only one.
  Pool<Agreement> pool;
  std::optional<Origin> finalized_by;

  [[gnu::noinline]] void file_latest() {
    if (latest != nullptr) open.insert(*std::exchange(latest, nullptr));
  }
};

constinit Agreements* all = nullptr;

Agreement* find(CollectiveName name) {
  if (all->latest != nullptr && all->latest->name == name) return all->latest;
  if (all->open.empty()) return nullptr;
  const auto found = all->open.find(name);
  return found == all->open.end() ? nullptr : &*found;
}

Agreement& find_or_add(CollectiveName name) {
  if (Agreement* known = find(name)) return *known;
  if (all->latest != nullptr) all->file_latest();
  all->latest = all->pool.make();
  all->latest->name = name;
  return *all->latest;
}

// Null for one that this rank is done with.
Agreement* find_unless_past(CollectiveName name) {
  const Context* context = Context::find(name.context);
  return context != nullptr && context->collectives > name.position ? find(name)
                                                                    : &find_or_add(name);
}

void forget_if_done(Agreement& agreement) {
  if (agreement.context == nullptr || agreement.is_in_use || !agreement.is_reached() ||
      (agreement.blocks != nullptr && agreement.blocks->awaits_some())) {
    return;
  }
  if (&agreement == all->latest) {
    all->latest = nullptr;
  } else {
    all->open.erase(all->open.iterator_to(agreement));
  }
  all->pool.recycle(&agreement);
}

[[gnu::noinline]] void compare_in_detail(const Agreement& own, int from, const Token& token,
                                         const Description& call) {
  const Party there{from, call, token.count};
  const bool is_same_call =
      is_same_function(own.origin.function, call.function) && own.terms.root == token.terms.root;
  const auto [low, high] = std::minmax(own.terms.is_in_place, token.terms.is_in_place);
  const bool is_same_way = own.operation == call.operation && (low == high || low == Terms::none);
  if (!is_same_call ||
      (!is_same_way && !was_reported(Kind::collective_mismatch, own.origin.site))) {
    const Description here = Description::of(own.origin, own.type.get(), own.operation);
    if (const auto finding = check_terms({job.rank, here, own.count}, own.terms, there, token.terms,
                                         own.name.position)) {
      report(*finding, stack_from(own.origin.site));
    }
  }
  if (is_same_call) compare_blocks(own.origin, {0, own.count, own.type.get()}, there);
}

void compare(const Agreement& own, int from, const Token& token, const Description& call) {
  if (own.gist != token.call.gist || own.count != token.count || own.terms != token.terms)
    compare_in_detail(own, from, token, call);
}

void tell_next_step(Agreement& agreement) {
  const int step = agreement.steps_told++;
  const int partner = agreement.schedule.tells(step);
  if (partner == Schedule::nobody) return;
  const int rank = agreement.context->world_rank(partner);
  const Introduction call =
      introduce(rank, agreement.origin, agreement.type.get(), agreement.operation);
  agreement.gist = call.gist;
  channel::send(rank, Token{agreement.name, agreement.balance, agreement.count, agreement.terms,
                            static_cast<std::uint8_t>(step), call});
}

void take(Agreement& agreement, const Token& token) {
  // An extra rank's partner counts it in, and gives it the sum.
  if (agreement.schedule.is_extra()) agreement.balance = {};
  agreement.balance += token.balance;
  ++agreement.step;
}

// Goes through the steps whose tokens have come.
void advance(Agreement& agreement) {
  while (!agreement.is_reached()) {
    if (agreement.steps_told == agreement.step) tell_next_step(agreement);
    if (agreement.schedule.hears(agreement.step) == Schedule::nobody) {
      ++agreement.step;
      continue;
    }
    const auto heard =
        std::find_if(agreement.heard.begin(), agreement.heard.end(),
                     [&](const Heard& each) { return each.token.step == agreement.step; });
    if (heard == agreement.heard.end()) return;
    take(agreement, heard->token);
  }
  if (agreement.balance.is_off())
    agreement.kept_blocks().send_each(*agreement.context, agreement.name, agreement.origin);
}

// No token for a collective that this rank has not entered will ever be matched.
[[gnu::noinline]] void refuse(const Heard& heard) {
  channel::send(heard.from, Token{heard.token.name,
                                  {.is_void = true},
                                  0,
                                  {},
                                  heard.token.step,
                                  introduce(heard.from, *all->finalized_by, nullptr)});
}

void on_token(int from, const Token& token, std::string_view /*tail*/) {
  Agreement& agreement = find_or_add(token.name);
  const DescriptionPtr& call = look_up(from, token.call.word);
  const bool is_entered = agreement.context != nullptr;
  const bool is_awaited = is_entered && token.step == agreement.step && !agreement.is_reached();
  if (!is_awaited) agreement.heard.push_back({from, token, call});
  if (!is_entered) {
    if (all->finalized_by && call->function != all->finalized_by->function)
      refuse(agreement.heard.back());
    return;
  }
  compare(agreement, from, token, *call);
  if (!is_awaited) return;
  take(agreement, token);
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

[[gnu::noinline]] void compare_own_sides(const Origin& origin, const Collective& collective) {
  const Region& sent = collective.sends.block;
  const Region& block = even_block(collective);
  const auto signature_of = [](const Region& each) {
    return each.type == nullptr ? Signature{} : each.type->signature.repeated(each.count);
  };
  if (signature_of(sent) != signature_of(block))
    compare_blocks(origin, block, {job.rank, Description::of(origin, sent.type), sent.count});
}

Needs needs_of_rank(const Agreement& agreement, int index, int step) {
  return {{.what = Waiter::For::collective,
           .rank = agreement.context->world_rank(index),
           .sent = {.stream = {agreement.name.context}, .serial = agreement.name.position},
           .step = step,
           .origin = agreement.origin}};
}

}  // namespace

[[gnu::flatten]] Agreement& enter(Context& context, const Origin& origin, Collective&& collective,
                                  FunctionRef<Definedness()> check_buffers) {
  const Exclusive exclusive;
  Agreement& agreement = find_or_add({context.id, context.collectives++});
  agreement.context = context.shared_from_this();
  agreement.is_in_use = true;
  agreement.origin = origin;
  agreement.terms = collective.terms;
  agreement.operation = collective.operation;
  agreement.source = collective.source;
  agreement.is_duplication = collective.is_duplication;
  if (agreement.is_duplication) ++channel::open_duplications;
  agreement.schedule = {context.own_index(), context.size()};
  if (collective.is_uneven) {
    agreement.balance = balance_of(collective, context.own_index());
  } else if (const Region& block = even_block(collective); block.count > 0) {
    agreement.count = block.count;
    agreement.type = hold(block.type);
  } else {
    agreement.is_empty = collective.sends.size + collective.receives.size > 0;
  }
  // The first token goes out before any report, so that the partner can make its own.
  if (agreement.schedule.hears(0) == Schedule::nobody) agreement.steps_told = ++agreement.step;
  tell_next_step(agreement);

  const Definedness checked = check_buffers();
  const Definedness definedness = collective.operation.empty() ? checked : Definedness::untracked;
  if (const Region& sent = collective.sends.block;
      !collective.is_uneven && collective.sends.size > 0 &&
      (sent.count != agreement.count || sent.type != agreement.type.get())) {
    compare_own_sides(origin, collective);
  }
  agreement.reliance =
      reliance_of(collective, context, bytes_in({0, agreement.count, agreement.type.get()}));
  if (collective.is_uneven || definedness != Definedness::untracked)
    agreement.kept_blocks().keep(collective);
  if (definedness == Definedness::doubtful)
    agreement.blocks->send_undefined(context, agreement.name, origin);
  for (const Heard& heard : agreement.heard)
    compare(agreement, heard.from, heard.token, *heard.call);
  advance(agreement);
  return agreement;
}

void stop_waiting(Agreement& agreement) {
  agreement.balance.is_void = true;
  while (agreement.steps_told <= agreement.schedule.last_step()) tell_next_step(agreement);
}

void announce_source(const Agreement& agreement) {
  const Exclusive exclusive;
  for (int index = 0; index < agreement.context->size(); ++index) {
    if (index != *agreement.source)
      channel::send(agreement.context->world_rank(index), SourceArrived{agreement.name});
  }
}

void refuse_others(const Origin& origin) {
  all->finalized_by = origin;
  all->file_latest();
  for (const Agreement& other : all->open) {
    if (other.context != nullptr) continue;
    for (const Heard& heard : other.heard) refuse(heard);
  }
}

Needs needs_of_token(const Agreement& agreement) {
  if (agreement.is_reached()) return {};
  return needs_of_rank(agreement, agreement.schedule.hears(agreement.step), agreement.step);
}

Needs needs_of(const Agreement& agreement) {
  if (agreement.reliance == Reliance::everyone) return needs_of_token(agreement);
  if (agreement.reliance == Reliance::nobody || agreement.is_reached()) return {};
  return needs_of_rank(agreement, *agreement.source, 0);
}

[[gnu::flatten]] void leave(Agreement& agreement, bool has_received) {
  const Exclusive exclusive;
  const bool may_be_undefined = has_received && shadow().tracks_definedness();
  if (agreement.is_duplication) --channel::open_duplications;
  const bool expects_notes =
      !agreement.is_reached() || (may_be_undefined && agreement.operation.empty());
  if (expects_notes && channel::may_make_progress()) channel::poll();
  if (may_be_undefined && agreement.blocks != nullptr)
    agreement.blocks->restore_undefined(agreement.origin);
  agreement.is_in_use = false;
  forget_if_done(agreement);
}

Absence find_absentee(ContextId context_id, std::uint64_t position, int step) {
  const Context* context = Context::find(context_id);
  if (context != nullptr && context->collectives <= position) return {.is_this_rank = true};
  const Agreement* agreement = find({context_id, position});
  if (agreement == nullptr || agreement->context == nullptr || agreement->step >= step) return {};
  return {false, needs_of_token(*agreement).front().rank, agreement->step};
}

void start_tokens() {
  all = new Agreements;
  channel::listen<Token, on_token>();
  channel::listen<SourceArrived, on_source_arrived>();
  channel::listen<BlockSent, on_block>();
  channel::listen<UndefinedInBlock, on_undefined>();
}

}  // namespace mpisan::peers
