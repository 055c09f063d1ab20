#include "runtime/windows/target.h"

#include "sanitizer/one_sided/describe.h"
#include "sanitizer/report/reporter.h"

namespace mpisan {
namespace {

void report_races(std::span<Touch> touches, const Origin& window) {
  find_races(touches, Viewpoint::origin, [&](const Race& race) {
    // The later line is usually the one that lacks a flush.
    const Site site{std::max(race.first.site.return_address, race.second.site.return_address)};
    if (!was_reported(Kind::rma_race, site)) report(describe(race, window, nullptr), {site});
  });
}

}  // namespace

void Fetched::add(const Region& region, Offset size) {
  if (shadow().tracks_definedness())
    buffers_.push_back({region, size, region.type->shared_from_this()});
}

void Fetched::take(Fetched& other) {
  if (other.buffers_.empty()) return;
  std::move(other.buffers_.begin(), other.buffers_.end(), std::back_inserter(buffers_));
  other.buffers_.clear();
}

void Fetched::define() const {
  for (const Buffer& buffer : buffers_) shadow().define(buffer.region, buffer.size);
}

void Borrowed::give_back(const Caller& caller, Fetched& to_define) {
  loans.check_scope(caller);
  loans.end(caller);
  fetched.define();
  to_define.take(fetched);
}

void Target::add_requested(std::shared_ptr<Borrowed> each) {
  if (requested.size() == requested.capacity()) {
    std::erase_if(requested,
                  [](const auto& held) { return held->loans.empty() && held->fetched.empty(); });
    requested.reserve(2 * requested.size());
  }
  requested.push_back(std::move(each));
}

void Target::give_back(const Caller& caller, Fetched& to_define) {
  borrowed.give_back(caller, to_define);
  borrowing_operations = 0;
  for (const auto& each : requested) each->give_back(caller, to_define);
  requested.clear();
}

void Target::gather_pending(const Origin& window) {
  updates.touches.insert(updates.touches.end(), fetches.touches.begin(), fetches.touches.end());
  fetches.touches.clear();
  report_races(updates.touches, window);
}

void Target::complete_fetches(const Origin& window) {
  std::vector<Touch>& touches = fetches.touches;
  if (touches.empty()) return;
  contacts.hear(Contact::paired);
  completed.add(touches, contacts.now().told);
  // A loop of local flushes must not cost the square of the updates that it leaves pending.
  constexpr std::ptrdiff_t latest = 64;
  touches.insert(touches.end(),
                 updates.touches.end() - std::min(latest, std::ssize(updates.touches)),
                 updates.touches.end());
  report_races(touches, window);
  touches.clear();
}

void Target::complete_all(const Origin& window) {
  if (!fetches.touches.empty()) contacts.hear(Contact::paired);
  gather_pending(window);
  if (updates.touches.empty()) return;
  completed.add(updates.touches, contacts.now().told);
  updates.touches.clear();
}

bool Target::take_dropped() {
  const bool has_dropped = updates.has_dropped || fetches.has_dropped;
  updates.has_dropped = fetches.has_dropped = false;
  return has_dropped;
}

}  // namespace mpisan
