// Fences, and post, start, complete and wait.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "runtime/peers/agreement.h"
#include "runtime/peers/waiting.h"
#include "runtime/windows/synchronization.h"

namespace mpisan::active_target {
namespace {

using Letter = Courier::Letter;

bool has_both(News news, News first, News second) {
  return (news & first) != 0 && (news & second) != 0;
}

// What a program stores before its first synchronisation is not held against it.
void check_no_store(Window& window, const Asserted& call) {
  const Site store = window.memory.own.take_store();
  if (std::exchange(window.epochs.has_synchronized, true) && store &&
      (call.assertions & MPI_MODE_NOSTORE) != 0) {
    report_false_assertion(call, "MPI_MODE_NOSTORE",
                           "the window has been stored to since the last synchronisation,", store);
  }
}

void check_before_fence(Call& call, Window& window, const Asserted& fence) {
  Epochs& epochs = window.epochs;
  const Origin pending = std::exchange(epochs.fenced_operation, {});
  if (pending.site && (fence.assertions & MPI_MODE_NOPRECEDE) != 0) {
    report_false_assertion(fence, "MPI_MODE_NOPRECEDE",
                           fmt::format("it completes an {}", pending.function), pending.site);
  }
  if (check_no_access_epoch(call, epochs)) check_no_exposure_epoch(call, epochs);
  check_no_store(window, fence);
}

void check_unanimous(Call& call, News news) {
  const bool is_split = has_both(news, news::no_precede, news::may_precede);
  if (!is_split && !has_both(news, news::no_succeed, news::may_succeed)) return;
  report_violation(call,
                   fmt::format("is given {} on some ranks only",
                               is_split ? "MPI_MODE_NOPRECEDE" : "MPI_MODE_NOSUCCEED"),
                   {{"fix", "give it on all of the window's ranks, or on none"}});
}

// The window's ranks that are in `group`, ascending. Empty if the group is not valid.
std::optional<std::vector<int>> ranks_in(Call& call, const Window& window, MPI_Group group) {
  if (call.handle<Groups>(group) == nullptr) return std::nullopt;
  int size = 0;
  PMPI_Group_size(group, &size);
  std::vector<int> members(size);
  std::vector<int> ranks(size);
  std::iota(members.begin(), members.end(), 0);
  if (size > 0) PMPI_Group_translate_ranks(group, size, members.data(), window.group, ranks.data());
  if (std::count(ranks.begin(), ranks.end(), MPI_UNDEFINED) != 0) {
    call.object(other_objection("is given a group with a process that is not in the window"));
    return std::nullopt;
  }
  std::sort(ranks.begin(), ranks.end());
  return ranks;
}

News news_of_check(const Asserted& call) {
  return (call.assertions & MPI_MODE_NOCHECK) != 0 ? news::no_check : 0;
}

void send_touches(Window& window, Target& target) {
  target.gather_pending(window.made);
  std::vector<Touch>& touches = target.updates.touches;
  // A get is over now, but an update may take effect until the target's wait.
  for (Touch& touch : touches) {
    if (!touch.manner.updates()) touch.manner.told = Contact::paired;
  }
  const News news =
      news_of_check(window.epochs.start) | (target.take_dropped() ? news::incomplete : 0);
  if (window.courier) window.courier->send(Letter::complete, target.rank, touches, news);
  touches.clear();
  window.note_pending(target);
}

// The library's wait has returned, so every origin has sent its touches.
void close_exposure(Call& call, Window& window, const Moment& end) {
  Epochs& epochs = window.epochs;
  std::vector<Touch> touches;
  News news = window.courier ? 0 : news::incomplete;
  for (const int origin : window.courier ? epochs.posted : std::vector<int>{}) {
    const News told = window.courier->receive(Letter::complete, origin, touches);
    news |= told;
    if ((told & news::no_check) > news_of_check(epochs.post)) {
      report_false_assertion({{"an MPI_Win_start that matches this post", epochs.post.by.site}},
                             "MPI_MODE_NOCHECK",
                             fmt::format("rank {} gives it, but the post does not", origin), {});
    }
  }
  // Origins count what they have heard from the last barrier, which may itself be the order.
  for (Touch& touch : epochs.post_spans_phases ? std::span(touches) : std::span<Touch>{})
    touch.manner.heard = std::max(touch.manner.heard, Contact::paired);
  window.memory.own.end_phase(end, touches);
  window.review(touches, epochs.post, std::nullopt, call.caller());
  window.define_written(touches, news);
  window.memory.own.take_store();
  contacts.hear(Contact::paired);

  const Guard guard(window.lock);
  epochs.post = {};
  epochs.last_closed_by = call.origin();
  window.expects_touches = false;
  window.memory.own.begin_phase(window.phase_start, false);
}

// Waiting here, rather than in the library, lets the deadlock check see a rank that will never
// write.
void await_letter(Call& call, Window& window, Letter letter, int rank) {
  const auto has_come = [&] { return window.courier->has_sent(letter, rank); };
  const auto needs = [&](unsigned /*choice*/) {
    if (window.context == nullptr || has_come()) return peers::Needs{};
    return peers::Needs{{letter == Letter::post ? Waiter::For::post : Waiter::For::complete,
                         window.context->world_rank(rank),
                         {}}};
  };
  peers::wait_until({call, needs}, has_come);
}

// The standard lets MPI_Win_start wait for the posts, and the libraries do.
void await_posts(Call& call, Window& window, const Asserted& start, std::span<const int> targets) {
  std::vector<Touch> none;
  for (const int target : targets) {
    await_letter(call, window, Letter::post, target);
    // The library would now wait for a signal that such a post does not give.
    if (window.courier->receive(Letter::post, target, none) > news_of_check(start)) {
      report_false_assertion({{"the MPI_Win_post that matches this start", start.by.site}},
                             "MPI_MODE_NOCHECK",
                             fmt::format("rank {} gives it, but the start does not", target), {});
    }
  }
}

int finish_exposure(WindowCall& sync, const int* is_done) {
  auto& [call, window, forward] = sync;
  bool is_open = false;
  {
    const Guard guard(window.lock);
    is_open = window.epochs.post || report_unopened(call, window.epochs, "an MPI_Win_post");
  }
  window.memory.check_present(call.caller());
  if (is_open && is_done == nullptr && window.courier) {
    for (const int origin : window.epochs.posted)
      await_letter(call, window, Letter::complete, origin);
  }
  const int result = forward();
  if (is_open && result == MPI_SUCCESS && (is_done == nullptr || *is_done != 0))
    close_exposure(call, window, contacts.now());
  return result;
}

}  // namespace

int fence(WindowCall& sync, int assertions) {
  auto& [call, window, forward] = sync;
  check_assertions(call, assertions);
  const Asserted fence{call.origin(), assertions};
  const bool is_last = (assertions & MPI_MODE_NOSUCCEED) != 0;
  Fetched fetched;
  window.memory.check_present(call.caller());
  {
    const Guard guard(window.lock);
    check_before_fence(call, window, fence);
    for (Target* target : window.involved) target->give_back(call.caller(), fetched);
  }
  peers::agree(call, window.context.get(), peers::Synchrony::all);
  const News own_news =
      news::completes | (is_last ? news::no_succeed : news::may_succeed) |
      ((assertions & MPI_MODE_NOPRECEDE) != 0 ? news::no_precede : news::may_precede);
  const News news = window.end_phase(contacts.now(), own_news, true, call.caller());
  check_unanimous(call, news);

  const int result = forward();
  fetched.define();
  {
    const Guard guard(window.lock);
    window.epochs.fence = is_last ? Asserted{} : fence;
    window.epochs.last_closed_by = fence.by;
  }
  const bool expected = window.expects_touches.exchange(true);
  contacts.exchange();
  window.expects_touches = expected;
  window.begin_phase();
  return result;
}

int post(WindowCall& sync, MPI_Group group, int assertions) {
  auto& [call, window, forward] = sync;
  check_assertions(call, assertions);
  std::optional<std::vector<int>> origins = ranks_in(call, window, group);
  const Asserted post{call.origin(), assertions};
  {
    const Guard guard(window.lock);
    if (!check_no_exposure_epoch(call, window.epochs)) origins.reset();
    if (window.epochs.fenced_operation.site) check_no_access_epoch(call, window.epochs);
    check_no_store(window, post);
  }
  const int result = forward();
  if (result != MPI_SUCCESS || !origins) return result;
  contacts.tell(Contact::paired);

  std::vector<Touch> before_exposure;
  window.memory.own.end_phase(contacts.now(), before_exposure);
  const Guard guard(window.lock);
  window.epochs.post = post;
  window.epochs.posted = std::move(*origins);
  if (window.courier) {
    for (const int origin : window.epochs.posted)
      window.courier->send(Letter::post, origin, {}, news_of_check(post));
  }
  window.epochs.post_spans_phases = false;
  window.expects_touches = true;
  window.memory.own.begin_phase(contacts.now(), true);
  return result;
}

int start(WindowCall& sync, MPI_Group group, int assertions) {
  auto& [call, window, forward] = sync;
  bool is_in_order = check_assertions(call, assertions);
  std::optional<std::vector<int>> targets = ranks_in(call, window, group);
  const Asserted start{call.origin(), assertions};
  {
    const Guard guard(window.lock);
    is_in_order &= check_no_access_epoch(call, window.epochs);
  }
  if (is_in_order && targets && window.courier) await_posts(call, window, start, *targets);
  const int result = forward();
  if (result != MPI_SUCCESS || !targets) return result;
  const Guard guard(window.lock);
  window.epochs.start = start;
  window.epochs.started = std::move(*targets);
  return result;
}

int complete(WindowCall& sync) {
  auto& [call, window, forward] = sync;
  Epochs& epochs = window.epochs;
  Fetched fetched;
  {
    const Guard guard(window.lock);
    if (epochs.start || report_unopened(call, epochs, "an MPI_Win_start")) {
      for (const int rank : epochs.started) {
        window.target(rank).give_back(call.caller(), fetched);
        send_touches(window, window.target(rank));
      }
      epochs.start = {};
      epochs.last_closed_by = call.origin();
    }
  }
  const int result = forward();
  fetched.define();
  contacts.exchange();
  return result;
}

int wait(WindowCall& sync) { return finish_exposure(sync, nullptr); }

int test(WindowCall& sync, MPI_Win /*handle*/, int* flag) {
  sync.call.writes(flag, 1, "flag");
  return finish_exposure(sync, flag);
}

}  // namespace mpisan::active_target
