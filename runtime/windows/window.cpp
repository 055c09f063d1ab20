#include "runtime/windows/window.h"

#include <algorithm>

#include "sanitizer/process/portable_site.h"

namespace mpisan {
namespace {

// What stays pending across a barrier belongs to both phases, and is sent in each.
constexpr std::size_t most_straddling = 1024;

void copy_straddling(std::vector<Touch>& pending, std::vector<Touch>& out) {
  for (Touch& touch : std::span(pending).first(std::min(pending.size(), most_straddling))) {
    if (touch.manner.epoch == Epoch::group) return;
    out.push_back(touch);
    touch.manner.heard = Contact::impossible;
  }
}

}  // namespace

Target& Window::find_target(int rank) {
  last_target_ = &targets_[rank];
  last_target_->rank = rank;
  return *last_target_;
}

void Window::enlist(Target& target) {
  target.is_involved = true;
  involved.push_back(&target);
}

News Window::hand_over(const Moment& end, bool is_final) {
  const Guard guard(lock);
  bool is_complete = true;
  for (Target* target : involved) {
    is_complete &= target->completed.hand_over(end.told, travelling_);
    if (!is_final) {
      copy_straddling(target->updates.touches, travelling_);
      copy_straddling(target->fetches.touches, travelling_);
      is_complete &= !target->updates.has_dropped && !target->fetches.has_dropped;
      continue;
    }
    target->gather_pending(made);
    std::vector<Touch>& pending = target->updates.touches;
    travelling_.insert(travelling_.end(), pending.begin(), pending.end());
    pending.clear();
    is_complete &= !target->take_dropped();
    note_pending(*target);
  }
  std::erase_if(involved, [](Target* target) {
    target->is_involved = !target->is_idle();
    return !target->is_involved;
  });
  if (attachments != nullptr) attachments->forget();
  return is_complete ? 0 : news::incomplete;
}

News Window::news_of_messages(const Moment& end) const {
  // Each rank will hold all ranks' notes.
  constexpr int most_ranks = 64;
  News news =
      size <= most_ranks && contacts.are_all_noted(phase_start, end) ? 0 : news::unnoted_contacts;
  if (news != 0 || end.position == phase_start.position) return news;
  for (const Touch& touch : travelling_) {
    if (may_lead_by_message(touch.manner)) news |= news::may_lead;
    if (may_follow_by_message(touch.manner)) news |= news::may_follow;
  }
  return news;
}

// Collective, where all ranks' news says that the order of messages matters and can be known.
std::optional<MessageOrder> Window::share_messages(const Moment& end, News news) {
  constexpr News in_doubt = news::may_lead | news::may_follow;
  if ((news & (in_doubt | news::unnoted_contacts)) != in_doubt) return std::nullopt;
  std::vector<MessageEnd> ends = contacts.notes(phase_start, end, rank);
  courier->share(ends);
  return MessageOrder::of(std::move(ends));
}

News Window::end_phase(const Moment& end, News news, bool is_exchanged, const Caller& caller) {
  travelling_.clear();
  news |= hand_over(end, (news & news::completes) != 0);
  // Before any rank can go on and write to it in the next phase.
  if (!epochs.post) memory.own.end_phase(end, travelling_);
  if (!courier) {
    std::erase_if(travelling_, [&](const Touch& touch) { return touch.target != rank; });
    news |= news::incomplete;
  } else if (is_exchanged) {
    news = courier->exchange(travelling_, news | news_of_messages(end));
  }
  review(travelling_, epochs.fence, share_messages(end, news), caller);
  return last_news_ = news;
}

void Window::begin_phase() {
  define_written(travelling_, last_news_);
  const Guard guard(lock);
  phase_start = contacts.now();
  is_taken_for_written = false;
  epochs.post_spans_phases = static_cast<bool>(epochs.post);
  if (!epochs.post) memory.own.begin_phase(phase_start, static_cast<bool>(epochs.fence));
}

void Window::review(std::vector<Touch>& arrived, const Asserted& exposure,
                    std::optional<MessageOrder> order, const Caller& caller) {
  if (arrived.empty()) return;
  if ((exposure.assertions & MPI_MODE_NOPUT) != 0) {
    const auto update = std::find_if(arrived.begin(), arrived.end(), [](const Touch& touch) {
      return touch.manner.is_operation() && touch.manner.updates() &&
             !is_passive(touch.manner.epoch);
    });
    if (update != arrived.end()) {
      report_false_assertion(
          exposure, "MPI_MODE_NOPUT",
          "rank " + std::to_string(update->origin) + " updates this rank's window",
          update->origin == rank ? update->site : local_site(update->site));
    }
  }
  memory.review(arrived, std::move(order), caller);
}

void Window::define_written(const std::vector<Touch>& arrived, News news) {
  memory.define_written(arrived);
  if ((news & news::incomplete) != 0) memory.define_all();
}

}  // namespace mpisan
