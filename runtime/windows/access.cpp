#include "runtime/windows/access.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/operations/lifecycle.h"
#include "runtime/windows/handle.h"
#include "runtime/windows/synchronization.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/overlap.h"

namespace mpisan {
namespace {

// Past this many pending operations at one target, their buffers go unwatched.
constexpr Count most_borrowing_operations = 1 << 16;

// Either its request or a flush completes it at the origin, whichever comes first.
struct RequestedAccess final : RequestObserver, Borrowed {
  std::weak_ptr<Window> window;
  int rank = 0;
  bool fetches = false;

  void completed(const Caller& caller) override {
    const std::shared_ptr<Window> alive = window.lock();
    if (alive == nullptr) return;
    const Guard guard(alive->lock);
    Fetched defined;
    give_back(caller, defined);
    if (!fetches) return;
    // Taking the target's other fetches for complete too can only hide a race.
    Target& target = alive->target(rank);
    target.complete_fetches(alive->made);
    alive->note_pending(target);
  }
};

Manner manner_of(const RemoteAccess& access) {
  if (access.compared != nullptr) return {Action::accumulate};
  if (!access.op) return {access.sent != nullptr ? Action::put : Action::get};
  if (*access.op == MPI_NO_OP) return {Action::atomic_get};
  // The Fortran handles of the predefined operations differ in their lowest byte.
  return {.action = *access.op == MPI_REPLACE ? Action::atomic_put : Action::accumulate,
          .operation = static_cast<std::uint8_t>(PMPI_Op_c2f(*access.op))};
}

// One operation, from the checks of its arguments to its entry in the window's records.
class Issue {
 public:
  Issue(Call& call, const RemoteAccess& access)
      : call_(call), caller_(call.caller()), access_(access), operation_(call) {}

  // Whether there is anything to follow up.
  bool check() {
    window_ = find_window(call_, access_.window);
    call_.check_thread();
    if (window_ == nullptr || !check_rank(call_, *window_, access_.rank, "target_rank") ||
        access_.rank == MPI_PROC_NULL || !check_arguments() || !check_epoch()) {
      return false;
    }
    check_buffers();
    if (aim_.type != nullptr && aim_.count > 0 && aim_.type->size > 0) check_target();
    return true;
  }

  // A shadow must know what the buffers were like before the library has them. Without one they
  // are lent afterwards, when they can join the loan of the operation before.
  void lend(Borrowed& borrowed, bool is_requested) {
    lends_later_ = !is_requested && shadow().watching() == Watching::never;
    if (lends_later_) return;
    for (const Transfer& transfer : operation_.transfers()) {
      if (may_lend_) borrowed.loans.lend(transfer, caller_);
      if (transfer.access == Access::write && transfer.placement.kind != Placement::Kind::unsound)
        borrowed.fetched.add(transfer.region, std::min(transfer.region.size(), target_size()));
    }
  }

  // The library has taken the operation.
  void record(Borrowed& borrowed, const std::shared_ptr<RequestedAccess>& requested) {
    Window& window = *window_;
    const Guard guard(window.lock);
    involve(*target_);
    if (requested != nullptr) {
      requested->window = window.weak_from_this();
      requested->rank = access_.rank;
      requested->fetches = access_.fetched != nullptr && is_passive(manner_.epoch);
      target_->add_requested(requested);
    } else if (lends_later_) {
      for (const Transfer& transfer : operation_.transfers()) {
        if (may_lend_) target_->borrowed.loans.lend_next(transfer, caller_);
      }
    } else {
      target_->borrowed.loans.join(std::move(borrowed.loans));
      target_->borrowed.fetched.take(borrowed.fetched);
    }
    if (requested == nullptr) ++target_->borrowing_operations;
    if (is_passive(manner_.epoch) && shared_windows > 0) contacts.hear(Contact::unpaired);
    manner_.heard = contacts.heard_since(window.phase_start);
    manner_.may_have_polled = is_passive(manner_.epoch) && access_.rank == window.rank;
    record_touches();
    if (manner_.epoch == Epoch::fence) {
      if (!window.epochs.fenced_operation.site) window.epochs.fenced_operation = caller_.origin();
      record_buffers_in_window();
    } else if (manner_.updates() && is_passive(manner_.epoch)) {
      // It may be the flag that its target polls.
      contacts.tell(access_.rank == window.rank ? Contact::paired : Contact::unpaired);
    }
  }

 private:
  Offset target_size() const { return region_ ? region_->size() : INT64_MAX; }

  void involve(Target& target) {
    if (!std::exchange(target.is_involved, true)) window_->involved.push_back(&target);
  }

  Region add(const BufferArgument* buffer, Access access, Transfer::Role role) {
    if (buffer == nullptr) return {};
    const Address address = address_of(buffer->address);
    const bool is_like_target = buffer->datatype == access_.datatype &&
                                buffer->count == aim_.count && buffer->address != MPI_IN_PLACE;
    const Transfer* transfer =
        is_like_target
            ? operation_.add(
                  {{address, aim_.count, aim_.type}, address, buffer->names.buffer, access, role})
            : operation_.add(*buffer, access, role);
    return transfer == nullptr ? Region{} : transfer->region;
  }

  void check_op() {
    operation_.reduce_with(*access_.op, access_.datatype, OperationUse::accumulation);
    if (operation_.has_user_operator) {
      call_.object(other_objection("is given a user-defined operation",
                                   "use a predefined one, or get, compute and put under a lock"));
    } else if (*access_.op == MPI_NO_OP && access_.fetched == nullptr) {
      call_.object(other_objection("is given MPI_NO_OP, which only fetching calls take"));
    }
  }

  bool check_arguments() {
    static constexpr BufferArgument::Names names{"target", "target_count", "target_datatype"};
    aim_ = {access_.rank, access_.displacement, access_.count,
            operation_.typemap_of({nullptr, access_.count, access_.datatype, names})};
    if (access_.op) check_op();
    if (call_.is_refused()) return false;
    manner_ = manner_of(access_);
    using Role = Transfer::Role;
    const bool computes = manner_.action == Action::accumulate && access_.op;
    if (manner_.updates())
      sent_ = add(access_.sent, Access::read, computes ? Role::operand : Role::data);
    fetched_ = add(access_.fetched, Access::write, Role::data);
    // Programs fetch into the value that they compare with, and nothing forbids it.
    if (access_.compared != nullptr && access_.compared->address != access_.fetched->address)
      add(access_.compared, Access::read, Role::data);
    return !call_.is_refused();
  }

  Epoch open_epoch() const {
    const Epochs& epochs = window_->epochs;
    if (epochs.lock_all) return Epoch::shared_lock;
    if (epochs.locks > 0) return target_->lock;
    if (!epochs.start) return epochs.fence ? Epoch::fence : Epoch::none;
    return std::binary_search(epochs.started.begin(), epochs.started.end(), access_.rank)
               ? Epoch::group
               : Epoch::none;
  }

  bool check_epoch() {
    const Guard guard(window_->lock);
    target_ = &window_->target(access_.rank);
    may_lend_ = target_->borrowing_operations < most_borrowing_operations;
    manner_.epoch = open_epoch();
    return manner_.epoch != Epoch::none || report_no_epoch();
  }

  [[gnu::cold]] bool report_no_epoch() {
    const Epochs& epochs = window_->epochs;
    std::vector<Note> notes{window_note(window_->made)};
    if (const Origin* open = epochs.open_access()) {
      notes.push_back({"cause", fmt::format("the epoch is for other ranks: {}", open->function), "",
                       open->site});
    } else if (epochs.last_closed_by.site) {
      notes.push_back(call_note("last closed", epochs.last_closed_by));
    }
    notes.push_back({"fix",
                     "first call MPI_Win_fence without MPI_MODE_NOSUCCEED, or MPI_Win_lock or "
                     "MPI_Win_start for that rank"});
    return report_violation(
        call_, fmt::format("is called outside any access epoch for rank {}", access_.rank), notes);
  }

  void check_buffers() {
    const std::span<Transfer> transfers = operation_.transfers();
    for (Transfer& transfer : transfers) {
      check_transfer(transfer, caller_);
      // The library's mapping is of no known kind, but this part of it is the program's.
      Placement& placement = transfer.placement;
      if (placement.kind == Placement::Kind::foreign && window_->flavor == Flavor::allocated &&
          !placement.span.empty() && window_->own_bytes.contains(placement.span)) {
        placement.kind = Placement::Kind::single;
      }
    }
    if (transfers.size() > 1) check_overlap_within_call(transfers, caller_);
  }

  [[gnu::cold]] void report_here(const Finding& finding) const {
    report(finding, backtrace(caller_.frame));
  }

  static bool may_differ(const Region& from, const Region& to) {
    return from.type != nullptr && to.type != nullptr &&
           (from.type != to.type || from.count > to.count);
  }

  [[gnu::noinline]] void check_signature(const Side& source, const Side& destination) const {
    if (!span_of(source.region) || !span_of(destination.region) ||
        was_reported(Kind::signature_mismatch, caller_.frame.site)) {
      return;
    }
    if (const auto finding = find_signature_mismatch(caller_.function, source, destination))
      report_here(*finding);
  }

  bool is_attached(const Region& region) const {
    if (window_->attachments == nullptr) return true;
    const Guard guard(window_->lock);
    Attachments& attachments = *window_->attachments;
    const std::optional<Address> bad = attachments.first_unattached(aim_.rank, region);
    if (bad) {
      report_here(describe_unattached(caller_.function, aim_, *bad,
                                      attachments.last_known(aim_.rank), window_->made));
    }
    return !bad;
  }

  // Empty if the target's bytes are not known, or not all in its window.
  std::optional<Region> locate() const {
    const WindowExtent* extent = window_->extent_of(aim_.rank);
    if (extent == nullptr) return std::nullopt;
    const std::optional<Region> region = region_of(aim_, extent->unit);
    if (region && window_->flavor == Flavor::dynamic)
      return is_attached(*region) ? region : std::nullopt;
    if (region && Range{0, extent->size}.contains(*span_of(*region))) [[likely]]
      return region;
    report_here(describe_overflow(caller_.function, aim_, *extent, window_->made));
    return std::nullopt;
  }

  void check_target() {
    const Region target{0, aim_.count, aim_.type};
    if (may_differ(sent_, target)) check_signature({"origin", sent_}, {"target", target});
    if (may_differ(target, fetched_))
      check_signature({"target", target},
                      {access_.sent == nullptr ? "origin" : "result", fetched_});
    region_ = locate();
    if (!region_ || !manner_.updates() || region_->is_contiguous() ||
        was_reported(Kind::buffer_overlap, caller_.frame.site)) {
      return;
    }
    if (const std::optional<Address> byte = repeated_byte(*region_)) {
      report_here(describe_repeat(caller_.function, aim_, *byte));
      region_.reset();
    }
  }

  void record_touches() {
    PendingTouches& pending = access_.fetched != nullptr ? target_->fetches : target_->updates;
    if (!region_) {
      pending.has_dropped |= manner_.updates() && aim_.count > 0;
      return;
    }
    // As with a message, the destination may be longer than what is sent.
    const Region& source = manner_.updates() ? sent_ : *region_;
    if (source.type == nullptr || !span_of(source)) return;
    pending.add(*region_, std::min(source.size(), region_->size()),
                {.manner = manner_,
                 .site = caller_.frame.site,
                 .origin = window_->rank,
                 .target = aim_.rank});
    window_->note_pending(*target_);
  }

  void record_buffers_in_window() {
    Window& window = *window_;
    for (const Transfer& transfer : operation_.transfers()) {
      const Range span = transfer.placement.span;
      if (span.empty() || transfer.is_contested || !window.own_bytes.contains(span)) continue;
      Target& self = window.target(window.rank);
      involve(self);
      Region region = transfer.region;
      region.origin -= window.own_bytes.begin;
      const Action action =
          transfer.access == Access::read ? Action::buffer_read : Action::buffer_write;
      self.updates.add(region, std::min(region.size(), target_size()),
                       {.manner = {.action = action, .epoch = Epoch::fence, .heard = manner_.heard},
                        .site = caller_.frame.site,
                        .origin = window.rank,
                        .target = window.rank});
    }
  }

  Call& call_;
  const Caller& caller_;
  const RemoteAccess& access_;
  Operation operation_;
  Window* window_ = nullptr;
  Target* target_ = nullptr;
  Aim aim_;
  Manner manner_;
  Region sent_;
  Region fetched_;
  std::optional<Region> region_;  // At the target.
  bool may_lend_ = true;
  bool lends_later_ = false;
};

int run_requested(Call& call, const RemoteAccess& access, MPI_Request* handle, Forward forward) {
  call.writes(handle, 1, "request");
  Issue issue(call, access);
  const auto requested = issue.check() ? std::make_shared<RequestedAccess>() : nullptr;
  if (requested != nullptr) issue.lend(*requested, true);
  Operation no_data(call);
  Request* request = nullptr;
  const int result = run_detached(no_data, &request, forward);
  if (request == nullptr) return result;
  if (requested != nullptr) issue.record(*requested, requested);
  request->observer = requested;
  requests::enter(handle, request);
  return result;
}

}  // namespace

int run_remote_access(Call& call, const RemoteAccess& access, std::optional<MPI_Request*> request,
                      Forward forward) {
  if (request) return run_requested(call, access, *request, forward);
  Issue issue(call, access);
  if (!issue.check()) return forward();
  Borrowed borrowed;
  issue.lend(borrowed, false);
  const int result = forward();
  if (result == MPI_SUCCESS) issue.record(borrowed, nullptr);
  return result;
}

}  // namespace mpisan
