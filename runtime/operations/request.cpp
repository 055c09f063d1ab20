#include "runtime/operations/request.h"

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/pool.h"

namespace mpisan::requests {
namespace {

struct Requests {
  using Handle = MPI_Request;
  static constexpr const char* noun = "request";
  static constexpr const char* null_name = "MPI_REQUEST_NULL";
  static MPI_Request null() { return MPI_REQUEST_NULL; }
};

// A handle value. The libraries reuse them, so there are about as many as were ever pending at
// once.
struct Slot {
  std::atomic<Request*> request{nullptr};
  std::atomic<Address> retired_at{0};
};

constinit GrowOnlyMap<Slot> slots;
constinit Lock lock;
constinit Pool<Request> pool;

Slot& slot_of(MPI_Request handle) {
  return slots.find_or_add(key_of(handle), [] { return Slot{}; });
}

// A request of its own that is complete already, with the shared one's status. Only operations
// with MPI_PROC_NULL and sends complete at once, and a send's status says nothing.
MPI_Request make_stand_in() {
  const auto query = [](void* /*state*/, MPI_Status* status) {
    status->MPI_SOURCE = MPI_PROC_NULL;
    status->MPI_TAG = MPI_ANY_TAG;
    PMPI_Status_set_cancelled(status, 0);
    return PMPI_Status_set_elements(status, MPI_BYTE, 0);
  };
  const auto on_free = [](void* /*state*/) { return MPI_SUCCESS; };
  const auto on_cancel = [](void* /*state*/, int /*is_complete*/) { return MPI_SUCCESS; };
  MPI_Request stand_in = MPI_REQUEST_NULL;
  PMPI_Grequest_start(query, on_free, on_cancel, nullptr, &stand_in);
  PMPI_Grequest_complete(stand_in);
  return stand_in;
}

// A request that still holds the slot is being retired by another thread, or else was completed
// where we could not see.
void take_over(Slot& slot, Request* request) {
  Request* former = nullptr;
  {
    const Guard guard(lock);
    former = slot.request.load(std::memory_order_relaxed);
    slot.request.store(request, std::memory_order_release);
    if (former == nullptr || former->is_being_completed.load()) return;
  }
  destroy(former);
}

bool claim(Slot& slot, Request* request) {
  const Guard guard(lock);
  if (slot.request.load(std::memory_order_relaxed) != nullptr) return false;
  slot.request.store(request, std::memory_order_release);
  return true;
}

}  // namespace

Request* make() {
  const Guard guard(lock);
  return pool.make();
}

void destroy(Request* request) {
  request->loans = {};
  request->kept.reset();
  const Guard guard(lock);
  pool.recycle(request);
}

void enter(MPI_Request* handle, Request* request) {
  if (*handle == MPI_REQUEST_NULL) return destroy(request);
  Slot& slot = slot_of(*handle);
  if (claim(slot, request)) [[likely]]
    return;
  if (!is_shared_request(*handle)) return take_over(slot, request);
  PMPI_Wait(handle, MPI_STATUS_IGNORE);
  *handle = make_stand_in();
  take_over(slot_of(*handle), request);
}

Request* find(Call& call, MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) return nullptr;
  const Slot* slot = slots.find(key_of(handle));
  if (Request* request =
          slot == nullptr ? nullptr : slot->request.load(std::memory_order_acquire)) {
    return request;
  }
  HandleLife life;
  if (slot != nullptr) life.freed = {"a wait, a test or MPI_Request_free", {slot->retired_at}};
  call.admit<Requests>(handle, &life, "request");
  return nullptr;
}

void rename(MPI_Request old_handle, MPI_Request* handle) {
  Slot* slot = slots.find(key_of(old_handle));
  if (Request* request = slot == nullptr ? nullptr : slot->request.exchange(nullptr))
    enter(handle, request);
}

void retire(MPI_Request handle, Request* request, const Origin& by) {
  Slot& slot = *slots.find(key_of(handle));
  slot.retired_at.store(by.site.return_address, std::memory_order_relaxed);
  {
    const Guard guard(lock);
    if (slot.request.load(std::memory_order_relaxed) == request)
      slot.request.store(nullptr, std::memory_order_relaxed);
  }
  destroy(request);
}

void for_each(FunctionRef<void(Request&)> visit) {
  slots.for_each([&](std::uint64_t /*key*/, Slot& slot) {
    if (Request* request = slot.request.load()) visit(*request);
  });
}

}  // namespace mpisan::requests
