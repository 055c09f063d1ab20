#include "runtime/operations/traffic.h"

#include <climits>

#include "runtime/library/profilers.h"
#include "runtime/operations/operation.h"
#include "runtime/peers/agreement.h"
#include "runtime/peers/fatal_errors.h"
#include "runtime/peers/receives.h"
#include "runtime/peers/sends.h"
#include "sanitizer/shadow/shadow.h"

#if MPI_VERSION >= 4
#define MPISAN_LARGE(function) function##_c
#else
#define MPISAN_LARGE(function) function
#endif

namespace mpisan {
namespace {

#if MPI_VERSION >= 4
using LibraryCount = MPI_Count;
#else
using LibraryCount = int;
#endif

bool is_real(const std::optional<Route>& route) { return route && route->peer != MPI_PROC_NULL; }

bool are_sound(std::span<const Transfer> transfers) {
  return std::none_of(transfers.begin(), transfers.end(), [](const Transfer& each) {
    return each.placement.kind == Placement::Kind::unsound || each.is_contested;
  });
}

int start_send(const Route& route, SendMode mode, MPI_Comm comm, MPI_Request* request) {
  auto* const start = mode == SendMode::standard      ? MPISAN_LARGE(PMPI_Isend)
                      : mode == SendMode::synchronous ? MPISAN_LARGE(PMPI_Issend)
                                                      : MPISAN_LARGE(PMPI_Irsend);
  return start(pointer_to(route.data.origin), static_cast<LibraryCount>(route.data.count),
               route.datatype, route.peer, route.tag, comm, request);
}

int start_receive(const Route& route, MPI_Comm comm, MPI_Request* request) {
  return MPISAN_LARGE(PMPI_Irecv)(pointer_to(route.data.origin),
                                  static_cast<LibraryCount>(route.data.count), route.datatype,
                                  route.peer, route.tag, comm, request);
}

// The libraries carry out MPI_Sendrecv_replace in the same way. Nothing if it is too long to pack.
std::optional<std::vector<char>> packed_copy(const Route& route, MPI_Comm comm) {
  if (route.data.type == nullptr || route.data.count > INT_MAX || route.data.size() > INT_MAX / 2)
    return std::nullopt;
  const auto count = static_cast<int>(route.data.count);
  int room = 0;
  int length = 0;
  PMPI_Pack_size(count, route.datatype, comm, &room);
  std::vector<char> packed(room + 1);
  PMPI_Pack(pointer_to(route.data.origin), count, route.datatype, packed.data(), room, &length,
            comm);
  packed.resize(length);
  return packed;
}

}  // namespace

void Traffic::begin(Operation& operation, FunctionRef<std::span<Transfer>()> check_buffers) {
  if (operation.call.is_refused()) return;
  const Origin origin = operation.call.origin();
  if (operation.collective) {
    agreement_ = &peers::enter(*operation.context, origin, std::move(*operation.collective), [&] {
      const std::span<Transfer> transfers = check_buffers();
      return !transfers.empty() && are_sound(transfers);
    });
    return;
  }
  check_buffers();
  if (operation.matched != nullptr) {
    receive_ = operation.matched;
    return peers::describe_receive(*receive_, origin, operation.receive->data);
  }
  peers::Context* context = operation.context;
  if (context == nullptr) return;
  if (operation.send)
    begin_send(*context, origin, *operation.send, operation.mode, operation.transfers());
  if (operation.receive) begin_receive(*context, origin, *operation.receive);
}

void Traffic::begin_send(peers::Context& context, const Origin& origin, const Route& route,
                         SendMode mode, std::span<const Transfer> transfers) {
  if (route.peer == MPI_PROC_NULL) return;
  const bool has_definedness =
      shadow().tracks_definedness() && peers::bytes_in(route.data) > 0 && are_sound(transfers);
  sent_ = peers::announce({context, route.peer, route.tag, origin, route.data, has_definedness,
                           mode == SendMode::standard});
  waits_for_receiver_ = mode != SendMode::buffered;
  origin_ = origin;
}

void Traffic::begin_receive(peers::Context& context, const Origin& origin, const Route& route) {
  if (route.peer != MPI_PROC_NULL)
    receive_ = peers::post(context, route.peer, route.tag, origin, route.data);
}

int Traffic::block(Operation& operation, MPI_Status* status,
                   FunctionRef<int(MPI_Status*)> forward) {
  if (agreement_ != nullptr) peers::await(operation.call, *agreement_);
  if (receive_ == nullptr && !waits_for_receiver_) return forward(status);
  const bool is_replaced = operation.replaces && is_real(operation.send) && receive_ != nullptr;
  const auto packed = is_replaced ? packed_copy(*operation.send, operation.comm) : std::nullopt;
  peers::DeferredErrors errors;
  if (operation.matched != nullptr || (is_replaced && !packed) || has_profiler_below()) {
    const int result = forward(status);
    if (result != MPI_SUCCESS) fail(result, status, errors.has_fatal());
    return result;
  }
  if (packed) {
    operation.send->data = {address_of(packed->data()), std::ssize(*packed)};
    operation.send->datatype = MPI_PACKED;
  }
  const int result = block_on_messages(operation, status);
  // MPICH may take the error of a test to the world's handler.
  if (errors.has_fatal() && operation.call.errors_return()) errors.dismiss();
#ifndef OPEN_MPI
  if (operation.replaces && result == MPI_SUCCESS && receive_ != nullptr)
    status->MPI_ERROR = MPI_SUCCESS;
#endif
  return result;
}

int Traffic::block_on_messages(Operation& operation, MPI_Status* status) {
  MPI_Request receiving = MPI_REQUEST_NULL;
  MPI_Request sending = MPI_REQUEST_NULL;
  int result = MPI_SUCCESS;
  if (is_real(operation.receive)) {
    result = start_receive(*operation.receive, operation.comm, &receiving);
  } else if (operation.receive) {
    result = PMPI_Recv(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, operation.comm, status);
  }
  if (result == MPI_SUCCESS && is_real(operation.send))
    result = start_send(*operation.send, operation.mode, operation.comm, &sending);
  if (result != MPI_SUCCESS) {
    if (receiving == MPI_REQUEST_NULL) return result;
    PMPI_Cancel(&receiving);
    PMPI_Wait(&receiving, MPI_STATUS_IGNORE);
    return result;
  }

  const auto test = [&](MPI_Request& request, MPI_Status* its_status) {
    int is_done = 0;
    if (request == MPI_REQUEST_NULL) return true;
    const int error = PMPI_Test(&request, &is_done, its_status);
    if (error == MPI_SUCCESS) return is_done != 0;
    request = MPI_REQUEST_NULL;
    fail(result = error, its_status == MPI_STATUS_IGNORE ? nullptr : its_status,
         !operation.call.errors_return());
    return true;
  };
  const auto needs = [&](unsigned choice) {
    if (result != MPI_SUCCESS) return peers::Needs{};
    const bool is_for_send =
        sending != MPI_REQUEST_NULL && (receiving == MPI_REQUEST_NULL || choice % 2 == 0);
    return is_for_send ? peers::Needs{peers::need_of(sent_, origin_)} : needs_of_receive();
  };
  peers::wait_until({operation.call, needs}, [&] {
    const bool is_sent = test(sending, MPI_STATUS_IGNORE);
    return test(receiving, status) && is_sent;
  });
  return result;
}

peers::Needs Traffic::needs_of_receive() const {
  return peers::needs_of_message(*receive_->context, receive_->source, receive_->tag, receive_);
}

peers::Needs Traffic::needs() const {
  if (agreement_ != nullptr) return peers::needs_of(*agreement_);
  if (receive_ != nullptr) return needs_of_receive();
  return waits_for_receiver_ ? peers::Needs{peers::need_of(sent_, origin_)} : peers::Needs{};
}

void Traffic::cancel() {
  const peers::Exclusive exclusive;
  if (receive_ != nullptr) receive_->may_be_cancelled = true;
  peers::disown(std::exchange(sent_, {}));
  waits_for_receiver_ = false;
}

void Traffic::note_arrival(const MPI_Status& status) {
  if (receive_ != nullptr) peers::note_arrival(*receive_, status);
}

void Traffic::complete(const MPI_Status* status, std::span<const Transfer> transfers) {
  if (receive_ != nullptr && status != nullptr) {
    const auto written = std::find_if(transfers.begin(), transfers.end(), [](const Transfer& each) {
      return each.access == Access::write && each.placement.kind != Placement::Kind::unsound;
    });
    peers::finish(*std::exchange(receive_, nullptr), *status,
                  written == transfers.end() ? nullptr : &written->region);
  }
  if (agreement_ != nullptr) peers::leave(*std::exchange(agreement_, nullptr), true);
  abandon();
}

void Traffic::fail(int error, const MPI_Status* status, bool is_fatal) {
  if (peers::class_of_error(error) == MPI_ERR_TRUNCATE) {
    if (agreement_ != nullptr) peers::await_verdict(*agreement_);
    if (receive_ != nullptr && status != nullptr)
      peers::report_truncation(*std::exchange(receive_, nullptr), *status, is_fatal);
  }
  peers::disown(sent_);
  abandon();
}

void Traffic::abandon() {
  if (receive_ != nullptr) peers::lose(*receive_);
  if (agreement_ != nullptr) peers::leave(*agreement_, false);
  *this = {};
}

}  // namespace mpisan
