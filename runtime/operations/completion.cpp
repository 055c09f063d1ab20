#include "runtime/operations/completion.h"

#include "runtime/operations/lifecycle.h"
#include "runtime/peers/buffering.h"

namespace mpisan {
namespace {

[[gnu::cold, gnu::noinline]] void object_to_repeat(Call& call) {
  call.object(
      other_objection("is given a request twice, or one that another thread is completing"));
}

}  // namespace

Completion::Completion(Call& call, Count count, MPI_Request* handles)
    : call_(call), handles_(handles) {
  if (!requests::check_array(call, count, handles)) return;
  if (count <= few) {
    waited_ = {few_.data(), static_cast<std::size_t>(count)};
  } else {
    many_.resize(count);
    waited_ = many_;
  }
  bool are_all_known = true;
  bool has_contact = false;
  for (Count index = 0; index < count; ++index) {
    const MPI_Request handle = handles[index];
    waited_[index] = {handle, nullptr};
    if (handle == MPI_REQUEST_NULL) continue;
    Request* request = std::exchange(has_contact, true) ? requests::look_up(handle) : nullptr;
    if (request == nullptr) request = requests::find(call, handle);
    are_all_known &= request != nullptr && take(index, *request);
  }
  can_poll_ = are_all_known && peers::channel::is_open && !call.is_refused();
}

inline bool Completion::take(Count index, Request& request) {
  if (request.shared_handle != MPI_REQUEST_NULL) handles_[index] = request.shared_handle;
  if (request.is_being_completed.load(std::memory_order_relaxed)) {
    if (request.is_active) object_to_repeat(call_);
    return false;
  }
  waited_[index].request = &request;
  request.is_being_completed.store(true, std::memory_order_release);
  request.loans.check_scope(call_.caller());
  needs_statuses_ = needs_statuses_ || needs_status(request);
  return request.can_be_polled || !request.is_active;
}

Completion::~Completion() {
  for (std::size_t index = 0; index < waited_.size(); ++index) {
    const auto [handle, request] = waited_[index];
    if (request == nullptr) continue;
    if (request->shared_handle != MPI_REQUEST_NULL) handles_[index] = handle;
    request->is_being_completed.store(false, std::memory_order_release);
  }
}

MPI_Status* Completion::statuses(MPI_Status* given, Count length) {
  call_.writes_statuses(given, length, length == 1 ? "status" : "array_of_statuses");
  if (!is_ignored(given)) return statuses_ = given;
  if (!needs_statuses_) return given;
  if (length > few) many_statuses_.resize(length);
  return statuses_ = length > few ? many_statuses_.data() : few_statuses_.data();
}

// An error counts as an arrival, and comes up again in the wait itself.
bool Completion::has_arrived(const Waited& waited, MPI_Status* status) {
  if (!waited.is_active() || waited.request->shared_handle != MPI_REQUEST_NULL) return true;
  int is_done = 0;
  const auto ask = [&] {
    return MPISAN_DIRECT(PMPI_Request_get_status)(waited.handle, &is_done, status);
  };
  if (errors_.quietly(ask) != MPI_SUCCESS) return true;
  if (is_done != 0 && status != MPI_STATUS_IGNORE) waited.request->traffic.note_arrival(*status);
  return is_done != 0;
}

void Completion::await_all() {
  if (!can_poll_) return;
  auto first = waited_.begin();
  auto first_not_noted = first;
  const auto needs = [&](unsigned choice) {
    // Each question about a pending request may yield the processor, so only a few are put.
    constexpr std::ptrdiff_t most_asked = 32;
    MPI_Status status;
    for (; first_not_noted != first; ++first_not_noted) has_arrived(*first_not_noted, &status);
    std::vector<const Request*> pending;
    for (auto each = first; each != waited_.end() && each - first < most_asked; ++each) {
      if (!has_arrived(*each, &status)) pending.push_back(each->request);
    }
    if (pending.empty()) return peers::Needs{};
    const Request& request = *pending[choice % pending.size()];
    return request.traffic.needs(request.origin);
  };
  peers::wait_until({call_, needs}, [&] {
    while (first != waited_.end() && has_arrived(*first, MPI_STATUS_IGNORE)) ++first;
    return first == waited_.end();
  });
}

void Completion::await_any(FunctionRef<bool()> test) {
  const auto needs = [&](unsigned /*choice*/) {
    peers::Needs all;
    for (const Waited& waited : waited_) {
      if (!waited.is_active()) continue;
      peers::Needs more = waited.request->traffic.needs(waited.request->origin);
      if (more.empty()) return more;
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  };
  peers::wait_until({call_, needs}, test);
}

void Completion::completed(Count index, Count status_index) {
  if (index < 0 || index >= static_cast<Count>(waited_.size())) return;
  auto& [handle, request] = waited_[index];
  if (request == nullptr) return;
  if (request->traffic.sent().is_watched)
    watched_.push_back({request->origin, request->traffic.sent()});
  complete(call_, *request, statuses_ == nullptr ? nullptr : &statuses_[status_index]);
  if (handles_[index] == MPI_REQUEST_NULL)
    requests::retire(handle, std::exchange(request, nullptr), call_.origin());
}

void Completion::await_receives() {
  for (const Watched& watched : watched_) peers::await_receive(call_, watched.origin, watched.sent);
}

void Completion::blame(int error, Count index, Count status_index) {
  if (index < 0 || index >= std::ssize(waited_) || !waited_[index].is_active()) return;
  const MPI_Status* status = statuses_ == nullptr ? nullptr : &statuses_[status_index];
  if (peers::class_of_error(error) == MPI_ERR_IN_STATUS)
    error = status == nullptr ? MPI_ERR_TRUNCATE : status->MPI_ERROR;
  if (error != MPI_SUCCESS)
    waited_[index].request->traffic.fail(error, status, errors_.has_fatal());
}

void Completion::failed() {
  for (std::size_t index = 0; index < waited_.size(); ++index) {
    auto& [handle, request] = waited_[index];
    const bool is_gone = handles_[index] == MPI_REQUEST_NULL;
    if (request == nullptr) continue;
    abandon(*request);
    if (is_gone) requests::retire(handle, std::exchange(request, nullptr), call_.origin());
  }
}

}  // namespace mpisan
