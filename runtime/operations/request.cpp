#include "runtime/operations/request.h"

#include "sanitizer/base/immortal.h"
#include "sanitizer/base/pool.h"
#include "sanitizer/base/sparse_array.h"
#include "sanitizer/one_sided/contacts.h"

namespace mpisan::requests {
namespace {

struct Requests {
  using Handle = MPI_Request;
  static constexpr const char* noun = "request";
  static constexpr const char* null_name = "MPI_REQUEST_NULL";
  static MPI_Request null() { return MPI_REQUEST_NULL; }
};

// What a handle value stands for: a request, or else the site that retired its last one.
class Slot {
 public:
  Request* request() const {
    const Address word = word_.load(std::memory_order_acquire);
    return word > 0 ? pointer_to<Request>(word) : nullptr;
  }
  Site retired_at() const { return {std::max<Address>(-word_.load(std::memory_order_relaxed), 0)}; }

  void hold(Request* request) { word_.store(address_of(request), std::memory_order_release); }
  void retire(Site site) { word_.store(-site.return_address, std::memory_order_relaxed); }

 private:
  std::atomic<Address> word_;
};

// Indexed by the handle itself, so that requests made in a row have their slots in a row. MPICH
// numbers them; Open MPI's are the addresses of objects over 128 bytes long.
constexpr int handle_shift = std::is_pointer_v<MPI_Request> ? 7 : 0;
constinit SparseArray<Slot, address_bits - handle_shift> slots;
constinit Lock lock;
constinit Pool<Request> pool;

std::uint64_t index_of(MPI_Request handle) { return key_of(handle) >> handle_shift; }

std::vector<MPI_Request>& spare_stand_ins() {
  static Immortal<std::vector<MPI_Request>> spare;
  return *spare;
}

// A request of its own that is complete already, with the shared one's status. Only operations
// with MPI_PROC_NULL and sends complete at once, and a send's status says nothing. Waits and tests
// give the library the shared one instead, so a stand-in serves again and again.
MPI_Request take_stand_in() {
  {
    const Guard guard(lock);
    if (std::vector<MPI_Request>& spare = spare_stand_ins(); !spare.empty()) {
      const MPI_Request stand_in = spare.back();
      spare.pop_back();
      return stand_in;
    }
  }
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
// where we could not see. False if the handle is a shared one that another request holds.
bool claim(MPI_Request handle, Request* request) {
  Slot* slot = slots.find_or_make(index_of(handle));
  Request* unwanted = request;
  if (slot != nullptr) {
    const Guard guard(lock);
    unwanted = slot->request();
    if (unwanted != nullptr && is_shared_request(handle)) return false;
    slot->hold(request);
    if (unwanted == nullptr || unwanted->is_being_completed.load()) return true;
  }
  destroy(unwanted);
  return true;
}

}  // namespace

Request* make() {
  const Guard guard(lock);
  return pool.make();
}

void destroy(Request* request) {
  // Not under the lock.
  if (!request->loans.empty()) request->loans.abandon();
  if (request->kept != nullptr) request->kept.reset();
  if (request->observer != nullptr) request->observer.reset();
  const Guard guard(lock);
  pool.recycle(request);
}

void enter(MPI_Request* handle, Request* request) {
  if (*handle == MPI_REQUEST_NULL) return destroy(request);
  if (claim(*handle, request)) [[likely]]
    return;
  request->shared_handle = std::exchange(*handle, take_stand_in());
  claim(*handle, request);
}

Request* look_up(MPI_Request handle) {
  const Slot* slot = slots.find(index_of(handle));
  return slot == nullptr ? nullptr : slot->request();
}

Request* find(Call& call, MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) return nullptr;
  contacts.exchange();
  if (Request* request = look_up(handle)) return request;
  HandleLife life;
  if (const Slot* slot = slots.find(index_of(handle)))
    life.freed = {"a wait, a test or MPI_Request_free", slot->retired_at()};
  call.admit<Requests>(handle, &life, "request");
  return nullptr;
}

void rename(MPI_Request old_handle, MPI_Request* handle) {
  if (Request* request = look_up(old_handle)) {
    slots.find(index_of(old_handle))->retire({});
    enter(handle, request);
  }
}

void retire(MPI_Request handle, Request* request, const Origin& by) {
  Slot& slot = *slots.find(index_of(handle));
  const bool is_stand_in = request->shared_handle != MPI_REQUEST_NULL;
  // Spare ones could not be freed in time for the end of a session.
  const bool is_spare = is_stand_in && job.phase == Job::Phase::running;
  {
    const Guard guard(lock);
    if (slot.request() == request) slot.retire(by.site);
    if (is_spare) spare_stand_ins().push_back(handle);
  }
  if (is_stand_in && !is_spare) PMPI_Request_free(&handle);
  destroy(request);
}

void free_stand_ins() {
  for (MPI_Request& stand_in : std::exchange(spare_stand_ins(), {})) PMPI_Request_free(&stand_in);
}

void for_each(FunctionRef<void(Request&)> visit) {
  slots.for_each([&](const Slot& slot) {
    if (Request* request = slot.request()) visit(*request);
  });
}

}  // namespace mpisan::requests
