#include "runtime/windows/access.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "runtime/operations/lifecycle.h"
#include "runtime/windows/aim_checks.h"
#include "runtime/windows/handle.h"
#include "runtime/windows/synchronization.h"
#include "sanitizer/checks/transfer_checks.h"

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

bool may_differ(const Region& from, const Region& to) {
  return from.type != to.type || from.count > to.count;
}

[[gnu::noinline]] void check_op(Call& call, const RemoteAccess& access) {
  Operation operation(call);
  operation.reduce_with(*access.op, access.datatype, OperationUse::accumulation);
  if (operation.has_user_operator) {
    call.object(other_objection("is given a user-defined operation",
                                "use a predefined one, or get, compute and put under a lock"));
  } else if (*access.op == MPI_NO_OP && access.fetched == nullptr) {
    call.object(other_objection("is given MPI_NO_OP, which only fetching calls take"));
  }
}

[[gnu::noinline]] const Typemap* checked_typemap(Call& call, const BufferArgument& buffer) {
  return Operation(call).typemap_of(buffer);
}

// Other ranks' operations under the same fence may meet the first `size` bytes of this buffer.
[[gnu::noinline]] void record_buffer_in_window(Window& window, const Transfer& buffer, Offset size,
                                               Site site) {
  if (buffer.placement.span.empty() || buffer.is_contested) return;
  Target& self = window.target(window.rank);
  window.involve(self);
  Region region = buffer.region;
  region.origin -= window.own_bytes.begin;
  const Manner manner{
      .action = buffer.access == Access::read ? Action::buffer_read : Action::buffer_write,
      .epoch = Epoch::fence,
      .heard = contacts.heard_since(window.phase_start)};
  self.updates.add(region, size,
                   {.manner = manner, .site = site, .origin = window.rank, .target = window.rank});
}

using Buffers = boost::container::static_vector<Transfer, 3>;

// One operation, from the checks of its arguments to its entry in the window's records. Nothing
// takes its address, so that it can live in registers.
class Issue {
 public:
  Issue(Call& call, const RemoteAccess& access, Buffers& buffers)
      : call_(call), access_(access), buffers_(buffers) {}

  // Whether there is anything to follow up.
  bool check() {
    window_ = find_window(call_, access_.window);
    call_.check_thread();
    if (window_ == nullptr || !check_rank(call_, *window_, access_.rank, "target_rank") ||
        access_.rank == MPI_PROC_NULL || !check_arguments() || !check_epoch()) {
      return false;
    }
    check_buffers();
    if (type_ != nullptr && access_.count > 0 && type_->size > 0) check_target();
    return true;
  }

  // A back end that tags a buffer must do so before the library has it. memcheck tags only those
  // that are written. Any other is lent afterwards, when it can join the operation before's loan.
  bool must_lend_first() const {
    const Watching watching = shadow().watching();
    return watching == Watching::always || (watching != Watching::never && fetched_ != nullptr);
  }

  void lend(Borrowed& borrowed) {
    for (const Transfer& transfer : buffers_) {
      if (may_lend_) borrowed.loans.lend(transfer, caller());
      if (transfer.access == Access::write && transfer.placement.kind != Placement::Kind::unsound)
        borrowed.fetched.add(transfer.region, reach_of(transfer));
    }
  }

  // One of these three follows, once the library has taken the operation.

  void record_and_lend() {
    const Guard guard(window_->lock);
    for (const Transfer& transfer : buffers_) {
      if (may_lend_) target_->borrowed.loans.lend_next(transfer, caller());
    }
    ++target_->borrowing_operations;
    record();
  }

  void record_with(Borrowed& borrowed) {
    const Guard guard(window_->lock);
    target_->borrowed.loans.join(std::move(borrowed.loans));
    target_->borrowed.fetched.take(borrowed.fetched);
    ++target_->borrowing_operations;
    record();
  }

  void record_with(const std::shared_ptr<RequestedAccess>& requested) {
    const Guard guard(window_->lock);
    requested->window = window_->weak_from_this();
    requested->rank = access_.rank;
    requested->fetches = access_.fetched != nullptr && is_passive(manner_.epoch);
    target_->add_requested(requested);
    record();
  }

 private:
  const Caller& caller() const { return call_.caller(); }
  Aim aim() const { return {access_.rank, access_.displacement, access_.count, type_}; }
  // Its origin is an offset in the window, once locate() has found it.
  Region target_region() const { return {offset_, access_.count, type_}; }

  // As with a message, the destination may be longer than what is sent.
  Offset reach_of(const Transfer& buffer) const {
    return std::min(buffer.region.size(), is_located_ ? target_region().size() : INT64_MAX);
  }

  const Transfer* add(const BufferArgument* buffer, Access access, Transfer::Role role) {
    if (buffer == nullptr) return nullptr;
    const Address address = address_of(buffer->address);
    const bool is_like_target = buffer->datatype == access_.datatype &&
                                buffer->count == access_.count && buffer->address != MPI_IN_PLACE;
    const Typemap* type = is_like_target ? type_ : checked_typemap(call_, *buffer);
    if (type == nullptr || buffer->count <= 0 || type->size == 0) return nullptr;
    Transfer& transfer = buffers_.emplace_back();
    transfer.region = {address, buffer->count, type};
    transfer.buffer = address;
    transfer.argument = buffer->names.buffer;
    transfer.access = access;
    transfer.role = role;
    return &transfer;
  }

  bool check_arguments() {
    static constexpr BufferArgument::Names names{"target", "target_count", "target_datatype"};
    if (access_.count <= 0) {
      type_ = checked_typemap(call_, {nullptr, access_.count, access_.datatype, names});
    } else if (const DatatypeState* state =
                   call_.committed_datatype(access_.datatype, names.datatype)) {
      type_ = state->typemap.get();
    }
    if (access_.op) check_op(call_, access_);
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
    return manner_.epoch != Epoch::none || report_no_epoch(call_, *window_, access_.rank);
  }

  void check_buffers() {
    for (Transfer& transfer : buffers_) {
      check_transfer(transfer, caller());
      // The library's mapping is of no known kind, but this part of it is the program's.
      Placement& placement = transfer.placement;
      if (placement.kind == Placement::Kind::foreign && window_->flavor == Flavor::allocated &&
          !placement.span.empty() && window_->own_bytes.contains(placement.span)) {
        placement.kind = Placement::Kind::single;
      }
    }
    if (buffers_.size() > 1)
      check_overlap_within_call({buffers_.data(), buffers_.size()}, caller());
  }

  void check_target() {
    const Region target = target_region();
    if (sent_ != nullptr && may_differ(sent_->region, target))
      check_signature(caller(), {"origin", sent_->region}, {"target", target});
    if (fetched_ != nullptr && may_differ(target, fetched_->region)) {
      check_signature(caller(), {"target", target},
                      {access_.sent == nullptr ? "origin" : "result", fetched_->region});
    }
    is_located_ = locate() && (target.is_contiguous() || !manner_.updates() ||
                               holds_bytes_once(caller(), aim(), target_region()));
  }

  // False if the target's bytes are not known, or not all in its window.
  bool locate() {
    const WindowExtent* extent = window_->extent_of(access_.rank);
    if (extent == nullptr) return false;
    const bool has_offset = !__builtin_mul_overflow(access_.displacement, extent->unit, &offset_);
    const std::optional<Range> span = has_offset ? span_of(target_region()) : std::nullopt;
    if (span && window_->flavor == Flavor::dynamic)
      return is_attached(caller(), *window_, aim(), target_region());
    if (span && Range{0, extent->size}.contains(*span)) [[likely]]
      return true;
    report_overflow(caller(), *window_, aim());
    return false;
  }

  void record() {
    Window& window = *window_;
    window.involve(*target_);
    const bool is_locked = is_passive(manner_.epoch);
    if (is_locked && shared_windows > 0) contacts.hear(Contact::unpaired);
    Manner manner = manner_;
    manner.heard = contacts.heard_since(window.phase_start);
    manner.may_have_polled = is_locked && access_.rank == window.rank;
    record_touches(manner);
    if (manner.epoch == Epoch::fence) {
      if (!window.epochs.fenced_operation.site) window.epochs.fenced_operation = call_.origin();
      for (const Transfer& transfer : buffers_) {
        if (window.own_bytes.contains(transfer.placement.span)) [[unlikely]]
          record_buffer_in_window(window, transfer, reach_of(transfer), caller().frame.site);
      }
    } else if (is_locked && manner.updates()) {
      // It may be the flag that its target polls.
      contacts.tell(access_.rank == window.rank ? Contact::paired : Contact::unpaired);
    }
  }

  void record_touches(Manner manner) {
    PendingTouches& pending = access_.fetched != nullptr ? target_->fetches : target_->updates;
    if (!is_located_) [[unlikely]] {
      pending.has_dropped |= manner.updates() && access_.count > 0;
      return;
    }
    Offset size = target_region().size();
    if (manner.updates()) {
      if (sent_ == nullptr || (sent_->placement.span.empty() && !span_of(sent_->region))) return;
      size = reach_of(*sent_);
    }
    pending.add(target_region(), size,
                {.manner = manner,
                 .site = caller().frame.site,
                 .origin = window_->rank,
                 .target = access_.rank,
                 .position = contacts.position()});
    window_->note_pending(*target_);
  }

  Call& call_;
  const RemoteAccess& access_;
  Buffers& buffers_;
  Window* window_ = nullptr;
  Target* target_ = nullptr;
  const Transfer* sent_ = nullptr;  // Null if no memory is touched.
  const Transfer* fetched_ = nullptr;
  const Typemap* type_ = nullptr;  // At the target.
  Offset offset_ = 0;
  Manner manner_;
  bool is_located_ = false;
  bool may_lend_ = true;
};

int run_lent_first(Issue& issue, Forward forward) {
  Borrowed borrowed;
  issue.lend(borrowed);
  const int result = forward();
  if (result == MPI_SUCCESS) issue.record_with(borrowed);
  return result;
}

}  // namespace

[[gnu::flatten]] int run_remote_access(Call& call, const RemoteAccess& access, Forward forward) {
  Buffers buffers;
  Issue issue(call, access, buffers);
  if (!issue.check()) return forward();
  if (issue.must_lend_first()) return run_lent_first(issue, forward);
  const int result = forward();
  if (result == MPI_SUCCESS) issue.record_and_lend();
  return result;
}

int run_requested_access(Call& call, const RemoteAccess& access, MPI_Request* handle,
                         Forward forward) {
  call.writes(handle, 1, "request");
  Buffers buffers;
  Issue issue(call, access, buffers);
  const auto requested = issue.check() ? std::make_shared<RequestedAccess>() : nullptr;
  if (requested != nullptr) issue.lend(*requested);
  Operation no_data(call);
  Request* request = nullptr;
  const int result = run_detached(no_data, &request, forward);
  if (request == nullptr) return result;
  if (requested != nullptr) issue.record_with(requested);
  request->observer = requested;
  requests::enter(handle, request);
  return result;
}

}  // namespace mpisan
