#include "runtime/operations/completion.h"

#include "runtime/operations/lifecycle.h"

namespace mpisan {

Completion::Completion(Call& call, Count count, MPI_Request* handles)
    : call_(call), handles_(handles) {
  call.check_thread();
  if (!call.count(count) ||
      !call.writes(handles, count, count == 1 ? "request" : "array_of_requests"))
    return;
  waited_.reserve(count);
  for (Count index = 0; index < count; ++index) {
    Request* request = requests::find(call, handles[index]);
    if (request != nullptr && request->is_being_completed.load(std::memory_order_relaxed)) {
      if (request->is_active) {
        call.object(
            other_objection("is given a request twice, or one that another thread is completing"));
      }
      request = nullptr;
    }
    waited_.push_back({handles[index], request});
    if (request == nullptr) continue;
    request->is_being_completed.store(true, std::memory_order_release);
    request->loans.check_scope(call.caller());
    needs_statuses_ = needs_statuses_ || needs_status(*request);
  }
}

Completion::~Completion() {
  for (const Waited& waited : waited_) {
    if (waited.request != nullptr)
      waited.request->is_being_completed.store(false, std::memory_order_release);
  }
}

MPI_Status* Completion::statuses(MPI_Status* given, Count length) {
  call_.writes_statuses(given, length, length == 1 ? "status" : "array_of_statuses");
  if (!is_ignored(given)) return statuses_ = given;
  if (!needs_statuses_) return given;
  own_statuses_.resize(length);
  return statuses_ = own_statuses_.data();
}

void Completion::completed(Count index, Count status_index) {
  if (index < 0 || index >= static_cast<Count>(waited_.size())) return;
  auto& [handle, request] = waited_[index];
  if (request == nullptr) return;
  complete(call_, *request, statuses_ == nullptr ? nullptr : &statuses_[status_index]);
  if (handles_[index] == MPI_REQUEST_NULL)
    requests::retire(handle, std::exchange(request, nullptr), call_.origin());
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
