#include "sanitizer/one_sided/own_accesses.h"

#include <algorithm>
#include <cstring>

#include "sanitizer/base/immortal.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/one_sided/describe.h"
#include "sanitizer/report/reporter.h"

namespace mpisan {
namespace {

constexpr std::size_t most_windows = 256;
constexpr std::size_t most_parts = 64;
constexpr std::size_t most_pending = 64;
constexpr Count full_allowance = 1 << 21;
constexpr Count allowance_per_phase = 256;
constexpr Count least_allowance = 1 << 16;  // With less, tagging is not worth its time.

constinit Lock lock;  // Over all instances.
constinit Count allowance = full_allowance;

std::vector<OwnAccesses*>& watchers() {
  static Immortal<std::vector<OwnAccesses*>> all;
  return *all;
}

bool is_watching() { return shadow().watching() != Watching::never; }

// Then we learn of accesses late, and of only some.
bool is_sampled() { return shadow().watching() == Watching::first_at_each_site; }

void catch_up() {
  if (is_sampled()) report_logged_accesses(MPISAN_CALLER_FRAME());
}

bool touches(const Touch& touch, Range bytes) {
  if (!touch.span().overlaps(bytes)) return false;
  if (touch.repeats == 1) return true;
  const Count last_before_end = (bytes.end - 1 - touch.begin) / touch.stride;
  return touch.piece(std::min(last_before_end, touch.repeats - 1)).overlaps(bytes);
}

}  // namespace

OwnAccesses::OwnAccesses(const Origin& window, int rank, Address base)
    : window_(window), rank_(rank), base_(base), start_(contacts.now()) {
  const Guard guard(lock);
  if (is_watching() && watchers().size() < most_windows) watchers().push_back(this);
  on_watched_access = on_access;
  if (is_watching()) contacts.start_taking_notes();
}

void OwnAccesses::stop() {
  catch_up();
  const Guard guard(lock);
  for (Part& part : parts_) stop_watching(part);
  parts_.clear();
  std::erase(watchers(), this);
}

void OwnAccesses::add_memory(Range bytes, Range object) {
  const Guard guard(lock);
  const bool is_watcher = std::count(watchers().begin(), watchers().end(), this) != 0;
  if (is_watcher && parts_.size() < most_parts)
    start_watching(parts_.emplace_back(Part{bytes, object}));
}

void OwnAccesses::remove_memory(Address begin) {
  catch_up();
  const Guard guard(lock);
  const auto part = std::find_if(parts_.begin(), parts_.end(),
                                 [&](const Part& each) { return each.bytes.begin == begin; });
  if (part == parts_.end()) return;
  stop_watching(*part);
  parts_.erase(part);
}

void OwnAccesses::start_watching(Part& part) const {
  const Offset size = part.bytes.size();
  if (part.is_watched || size > shadow().most_bytes_watched() || (is_sampled() && !is_exposed_) ||
      allowance < least_allowance + size / 64) {
    return;
  }
  if (is_sampled()) {
    const auto* first = pointer_to<const std::byte>(part.bytes.begin);
    part.values.assign(first, first + size);
  }
  part.watch = watch(part.bytes, part.object);
  part.is_watched = true;
}

void OwnAccesses::stop_watching(Part& part) {
  if (std::exchange(part.is_watched, false)) unwatch(part.bytes, std::move(part.watch));
}

void OwnAccesses::begin_phase(const Moment& start, bool is_exposed) {
  if (!is_watching()) return;
  const Guard guard(lock);
  allowance = std::min(allowance + allowance_per_phase, full_allowance);
  start_ = start;
  is_exposed_ = is_exposed;
  has_loaded_ = is_sampled() || contacts.heard_since(start) != Contact::none;
  for (Part& part : parts_) {
    start_watching(part);
    has_loaded_ |= !part.is_watched;
  }
}

void OwnAccesses::add_changes(const Part& part) {
  const auto* now = pointer_to<const std::byte>(part.bytes.begin);
  if (std::memcmp(now, part.values.data(), part.values.size()) == 0) return;
  for (Offset index = 0; index < part.bytes.size(); ++index) {
    if (now[index] == part.values[index]) continue;
    Touch change{part.bytes.begin + index - base_, 1};
    change.manner.action = Action::change;
    record(change);
  }
}

void OwnAccesses::end_phase(const Moment& end, std::vector<Touch>& out) {
  if (!is_watching()) return;
  catch_up();
  const Guard guard(lock);
  for (Part& part : parts_) {
    if (!is_sampled() || !part.is_watched) continue;
    stop_watching(part);
    add_changes(part);
  }
  const std::size_t first = out.size();
  log_.hand_over(end.told, out);
  if (!is_sampled()) return;
  for (Touch& touch : std::span(out).subspan(first)) {
    // It may have happened at any time in the phase.
    if (touch.manner.action != Action::change && !program_has_threads) continue;
    touch.manner.heard = end.heard.since(start_.heard);
    touch.manner.told = end.told.since(start_.told);
  }
}

void OwnAccesses::set_epoch(Epoch epoch) {
  if (!is_watching()) return;
  catch_up();
  const Guard guard(lock);
  epoch_ = epoch;
}

void OwnAccesses::set_pending(std::span<const Touch> updates, std::span<const Touch> fetches) {
  if (!is_watching()) return;
  catch_up();
  const Guard guard(lock);
  pending_.clear();
  for (const auto touches : {updates, fetches}) {
    for (const Touch& touch : touches.first(std::min(touches.size(), most_pending))) {
      if (touch.manner.is_operation()) pending_.push_back(touch);
    }
  }
}

Site OwnAccesses::take_store() {
  if (!is_watching()) return {};
  catch_up();
  const Guard guard(lock);
  return std::exchange(store_, {});
}

std::optional<Touch> OwnAccesses::record(Touch& touch) {
  Manner& manner = touch.manner;
  touch.origin = touch.target = rank_;
  touch.position = contacts.position();
  manner.epoch = epoch_;
  manner.heard = contacts.heard_since(start_);
  manner.may_have_polled = has_loaded_ && manner.updates();
  has_loaded_ |= manner.action == Action::load;
  if (manner.action == Action::store) store_ = touch.site;
  log_.add({&touch, 1}, contacts.now().told);
  for (const Touch& pending : pending_) {
    if ((pending.manner.updates() || manner.updates()) && touches(pending, touch.span()))
      return pending;
  }
  return std::nullopt;
}

bool OwnAccesses::on_access(const TaggedAccess& access, Site site) {
  struct Found {
    Touch pending;
    Touch own;
    Origin window;
  };
  std::optional<Found> found;
  bool is_watched = false;
  {
    const Guard guard(lock);
    for (OwnAccesses* watcher : watchers()) {
      for (Part& part : watcher->parts_) {
        const Range bytes = part.bytes.intersection(access.bytes);
        if (!part.is_watched || bytes.empty()) continue;
        is_watched = true;
        // memcheck watches optimised code, whose vector loads take in more than they use.
        if (is_sampled() && access.access == Access::read && access.bytes.size() > 8) continue;
        Touch touch{.begin = bytes.begin - watcher->base_, .length = bytes.size(), .site = site};
        touch.manner.action = access.access == Access::write ? Action::store : Action::load;
        if (const auto pending = watcher->record(touch))
          found = {*pending, touch, watcher->window_};
        allowance = std::max<Count>(allowance - 1, 0);
        if (allowance > 0 || is_sampled()) continue;
        stop_watching(part);
        watcher->has_loaded_ = true;
      }
    }
  }
  if (found && !was_reported(Kind::rma_race, site)) {
    const Range bytes = found->own.span().intersection(found->pending.span());
    report(describe({found->pending, found->own, bytes, Clash::plain}, found->window, nullptr),
           {site});
  }
  return is_watched;
}

}  // namespace mpisan
