#include "sanitizer/one_sided/exposed_memory.h"

#include <fmt/core.h>

#include <array>

#include "sanitizer/debuginfo/notation.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/declared/disagreement.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/one_sided/describe.h"
#include "sanitizer/process/portable_site.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/transfer/plain_types.h"

namespace mpisan {
namespace {

const char* plural_of(Representation representation) {
  constexpr std::array words{"bytes", "characters",      "integers", "unsigned integers",
                             "reals", "complex numbers", "logicals"};
  return words.at(static_cast<std::size_t>(representation));
}

std::optional<Disagreement> misfit(const Transfer& transfer, const Variable& variable) {
  const auto found = find_disagreement(transfer, variable);
  return found && found->cause != Disagreement::Cause::signedness ? found : std::nullopt;
}

}  // namespace

void ExposedMemory::add(const Transfer& space, Range object, const Caller& caller) {
  if (space.placement.kind == Placement::Kind::unsound) return;
  const Range bytes = space.placement.span;
  own.add_memory(bytes, object);
  const Guard guard(lock_);
  Part& part = parts_[bytes.begin];
  part.bytes = bytes;
  part.is_on_heap = space.placement.storage == Storage::heap;
  // Many programs free a window's memory a line too early, when all is over. Attached memory has
  // no such excuse, since its window lives on.
  part.loan.keep(space, caller, /*may_be_idle=*/bytes.begin == base_);
}

void ExposedMemory::remove(Address begin, const Caller& caller) {
  Part part;
  {
    const Guard guard(lock_);
    if (auto found = parts_.extract(begin)) part = std::move(found.mapped());
  }
  part.loan.check_scope(caller);
  own.remove_memory(begin);
}

void ExposedMemory::check_scope(const Caller& caller) {
  constexpr std::size_t few = 16;
  const Guard guard(lock_);
  if (parts_.size() > few) return;
  for (auto& [begin, part] : parts_) part.loan.check_scope(caller);
}

void ExposedMemory::check_present(const Caller& caller) {
  check_scope(caller);
  Severity severity = Severity::error;
  {
    const Guard guard(lock_);
    const auto found = parts_.find(base_);
    if (found == parts_.end() || found->second.loan.empty() || is_still_kept(found->second.bytes))
      return;
    // A put would overwrite other functions' frames.
    if (!found->second.is_on_heap) severity = Severity::fatal;
    parts_.erase(found);
  }
  report({Kind::pending_buffer_freed,
          severity,
          fmt::format(
              "{} finds the window's memory gone before a fence or a barrier had ended its use",
              caller.function),
          {window_note(window_), {"fix", "keep the memory until MPI_Win_free has returned"}}},
         {caller.frame.site});
}

void ExposedMemory::identify(Buffer buffer, Offset unit) {
  buffer_ = std::move(buffer);
  // Memory behind a pointer is often carved up later, unless the unit says that it is one array.
  const std::optional<Variable>& variable = buffer_.variable;
  has_declared_type_ = variable && (variable->object || variable->element->size == unit);
}

Touch ExposedMemory::with_local_site(Touch touch) const {
  if (touch.origin != rank_) touch.site = local_site(touch.site);
  return touch;
}

void ExposedMemory::check_declared_type(const Touch& touch, const Caller& caller) {
  const Manner& manner = touch.manner;
  const std::uint64_t element =
      std::uint64_t{manner.element_size} << 8 | static_cast<std::uint64_t>(manner.representation);
  if (!manner.is_operation() || !typed_sites_.insert({touch.site.return_address, element}).second)
    return;
  const TypemapPtr type = make_primitive({"", manner.representation, manner.element_size});
  const Address address = base_ + touch.begin;
  const Transfer transfer{{address, touch.length / manner.element_size, type.get()}, address};
  const Variable& variable = *buffer_.variable;
  const auto found = transfer.region.count > 0 ? misfit(transfer, variable) : std::nullopt;
  if (!found) return;
  // By now the program may have another pointer to it.
  const auto now = find_variable(address, heap::find(address).value_or(variable.bytes),
                                 caller.frame, Certainty::likely);
  if (now && !misfit(transfer, *now)) return;
  const Touch access = with_local_site(touch);
  const Leaf leaf = found->declared.leaf_at(found->address);
  report({Kind::type_mismatch,
          Severity::error,
          fmt::format("rank {}'s {} takes '{}' on rank {} for {}-byte {}, but it is {}",
                      touch.origin, name_of(manner.action), variable.name, rank_,
                      manner.element_size, plural_of(manner.representation),
                      (leaf.type != nullptr ? leaf.type : variable.element)->name),
          {buffer_note(buffer_),
           window_note(window_),
           {"first bad", fmt::format("byte {} of the window: {}", found->address - base_,
                                     designator(variable, found->address))},
           {"fix", "give a target datatype and displacement that match the target's memory"}}},
         {access.site ? access.site : caller.frame.site});
}

void ExposedMemory::review(std::span<Touch> touches, std::optional<MessageOrder> order,
                           const Caller& caller) {
  if (std::any_of(touches.begin(), touches.end(),
                  [](const Touch& touch) { return touch.manner.is_operation(); }))
    check_present(caller);
  if (has_declared_type_) {
    for (const Touch& touch : touches) check_declared_type(touch, caller);
  }
  // Turning a portable site back is slow, and a racy loop offers the same pair over and over.
  std::set<std::pair<Address, Address>> pairs;
  const auto found = [&](const Race& race) {
    if (!pairs.insert({race.first.site.return_address, race.second.site.return_address}).second)
      return;
    const Touch first = with_local_site(race.first);
    const Touch second = with_local_site(race.second);
    Site site = second.manner.is_local() || !second.site ? first.site : second.site;
    if (!site) site = second.site ? second.site : caller.frame.site;
    if (!was_reported(Kind::rma_race, site))
      report(describe({first, second, race.bytes, race.clash}, window_, &buffer_), {site});
  };
  // A change has no line, so it is only looked at where the accesses with lines show nothing.
  const auto changes = std::partition(touches.begin(), touches.end(), [](const Touch& touch) {
    return touch.manner.action != Action::change;
  });
  find_races({touches.begin(), changes}, Viewpoint::target, found);
  if (order) find_races_amid_messages(touches, std::move(*order), found);
  if (changes == touches.end() || !pairs.empty()) return;
  const bool is_updated = std::any_of(touches.begin(), changes, [&](const Touch& touch) {
    return !touch.manner.is_local() && touch.manner.updates() &&
           (touch.manner.epoch != Epoch::fence || touch.manner.heard == Contact::impossible);
  });
  // Such an update may have changed bytes that a get, in good order, reads too.
  if (!is_updated) find_races(touches, Viewpoint::target, found);
}

void ExposedMemory::define_written(std::span<const Touch> touches) {
  if (!shadow().tracks_definedness()) return;
  const Guard guard(lock_);
  for (const Touch& touch : touches) {
    if (touch.manner.action != Action::put && touch.manner.action != Action::atomic_put) continue;
    for (Count index = 0; index < touch.repeats; ++index) {
      const Range piece = touch.piece(index).shifted(base_);
      auto part = parts_.upper_bound(piece.begin);
      if (part != parts_.begin()) --part;
      for (; part != parts_.end() && part->first < piece.end; ++part) {
        const Range bytes = piece.intersection(part->second.bytes);
        if (!bytes.empty()) shadow().define(region_of(bytes), bytes.size());
      }
    }
  }
}

void ExposedMemory::define_all() {
  if (!shadow().tracks_definedness()) return;
  const Guard guard(lock_);
  for (const auto& [begin, part] : parts_) {
    const Region region = region_of(part.bytes);
    // Defining would also end the watch on it.
    if (region.count > shadow().most_bytes_watched() || !shadow().is_defined(region))
      shadow().define(region, region.count);
  }
}

}  // namespace mpisan
