#include "runtime/peers/blocks.h"

#include "runtime/job/job.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers {
namespace {

Balance hash_of(int sender, int receiver, const Region& block) {
  if (bytes_in(block) == 0) return {.is_void = is_unknown(block)};
  const std::uint64_t pair = mix(sender, receiver);
  return {mix(pair, block.size()), mix(pair, block.type->signature.repeated(block.count).hash)};
}

}  // namespace

Balance balance_of(const Collective& collective, int own_index) {
  Balance balance;
  collective.receives.for_each(
      [&](int peer, const Region& block) { balance += hash_of(peer, own_index, block); });
  balance = {-balance.amounts, -balance.signatures, balance.is_void};
  collective.sends.for_each(
      [&](int peer, const Region& block) { balance += hash_of(own_index, peer, block); });
  return balance;
}

void compare_blocks(const Origin& origin, const Region& own, const Party& other) {
  if (is_unknown(own) || (other.count != 0 && other.call.datatype.empty())) return;
  if (bytes_in(own) == other.bytes() &&
      (other.bytes() == 0 || own.type->signature == other.call.signature ||
       own.type->signature.repeated(own.count) == other.call.signature.repeated(other.count) ||
       was_reported(Kind::collective_mismatch, origin.site) ||
       !first_difference(outline_of(*own.type), other.call.outline, other.bytes()))) {
    return;
  }
  const Description here = Description::of(origin, own.type);
  if (const auto finding = check_blocks({job.rank, here, own.count}, other))
    report(*finding, stack_from(origin.site));
}

void Blocks::keep(Collective& collective) {
  sends_ = std::move(collective.sends);
  receives_ = std::move(collective.receives);
  const auto keep_type = [&](int /*peer*/, const Region& block) {
    if (block.type != nullptr && (typemaps_.empty() || typemaps_.back().get() != block.type))
      typemaps_.push_back(hold(block.type));
  };
  sends_.for_each(keep_type);
  receives_.for_each(keep_type);
}

void Blocks::send_undefined(const Context& context, CollectiveName name,
                            const Origin& origin) const {
  std::optional<std::vector<UndefinedPart>> parts;
  const bool is_one_block = sends_.blocks.empty() && !sends_.advances;
  sends_.for_each([&](int peer, const Region& block) {
    if (bytes_in(block) == 0) return;
    if (!parts || !is_one_block) parts = undefined_parts(block);
    if (parts->empty()) return;
    const int rank = context.world_rank(peer);
    channel::send_all(
        rank, UndefinedInBlock{name, context.own_index(), introduce(rank, origin, block.type).word},
        *parts);
  });
}

void Blocks::hear_undefined(int from, const UndefinedInBlock& note, std::string_view tail) {
  UndefinedMessage& message = undefined_[note.sender];
  message.sender = from;
  message.sent_by = look_up(from, note.call);
  read_undefined(tail, message.parts);
}

void Blocks::restore_undefined(const Origin& origin) const {
  for (const auto& [sender, message] : undefined_) {
    const std::optional<Region> block = only_block_from(sender);
    if (block && bytes_in(*block) > 0) mpisan::restore_undefined(message, *block, origin);
  }
}

void Blocks::send_each(const Context& context, CollectiveName name, const Origin& origin) {
  sends_.for_each([&](int peer, const Region& block) {
    const int rank = context.world_rank(peer);
    channel::send(rank, BlockSent{name, context.own_index(), block.count,
                                  introduce(rank, origin, block.type).word});
  });
  receives_.for_each([&](int /*peer*/, const Region& /*block*/) { ++unheard_; });
  compare_heard(origin);
}

void Blocks::hear(int from, const BlockSent& note, const Origin& origin) {
  heard_.push_back({from, note, look_up(from, note.call)});
  if (awaits_some()) compare_heard(origin);
}

// Libraries differ in how they pair the blocks of neighbours that have several edges.
std::optional<Region> Blocks::only_block_from(int sender) const {
  const std::vector<int>& neighbors = receives_.neighbors;
  auto index = static_cast<std::ptrdiff_t>(sender) - receives_.first_peer;
  if (!neighbors.empty()) {
    if (std::count(neighbors.begin(), neighbors.end(), sender) != 1) return std::nullopt;
    index = std::find(neighbors.begin(), neighbors.end(), sender) - neighbors.begin();
  }
  if (index < 0 || index >= receives_.size) return std::nullopt;
  return receives_.at(static_cast<int>(index));
}

void Blocks::compare_heard(const Origin& origin) {
  for (const Heard& heard : std::exchange(heard_, {})) {
    --unheard_;
    if (const std::optional<Region> own = only_block_from(heard.note.sender))
      compare_blocks(origin, *own, {heard.from, *heard.call, heard.note.count});
  }
}

}  // namespace mpisan::peers
