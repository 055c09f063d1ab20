#include "runtime/operations/traffic.h"

#include <climits>

#include "runtime/library/profilers.h"
#include "runtime/peers/fatal_errors.h"
#include "runtime/peers/waiting.h"

#if MPI_VERSION >= 4
#define MPISAN_LARGE(function) MPISAN_DIRECT(function##_c)
#else
#define MPISAN_LARGE(function) MPISAN_DIRECT(function)
#endif

namespace mpisan {
namespace {

#if MPI_VERSION >= 4
using LibraryCount = MPI_Count;
#else
using LibraryCount = int;
#endif

bool is_real(const std::optional<Route>& route) { return route && route->peer != MPI_PROC_NULL; }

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

// The libraries carry out MPI_Sendrecv_replace in the same way. Nothing if it is too long to pack,
// or lies at MPI_BOTTOM, which MPICH's MPI_Pack refuses.
std::optional<std::vector<char>> packed_copy(const Route& route, MPI_Comm comm) {
  if (route.data.type == nullptr || route.data.count > INT_MAX || route.data.size() > INT_MAX / 2)
    return std::nullopt;
  if (route.data.origin == 0 && route.data.count > 0) return std::nullopt;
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

peers::Definedness Traffic::tracked_definedness_of(std::span<const Transfer> transfers) {
  using peers::Definedness;
  Definedness found = transfers.empty() ? Definedness::untracked : Definedness::defined;
  for (const Transfer& each : transfers) {
    if (each.placement.kind == Placement::Kind::unsound || each.is_contested)
      return Definedness::untracked;
    const bool is_sent = each.access == Access::read || each.is_updated;
    if (is_sent && each.role != Transfer::Role::argument && !each.is_defined)
      found = Definedness::doubtful;
  }
  return found;
}

const Region* Traffic::written_region(std::span<const Transfer> transfers) {
  for (const Transfer& each : transfers) {
    if (each.access == Access::write && each.placement.kind != Placement::Kind::unsound)
      return &each.region;
  }
  return nullptr;
}

void Traffic::begin_collective(Operation& operation,
                               FunctionRef<std::span<Transfer>()> check_buffers) {
  agreement_ =
      &peers::enter(*operation.context, operation.call.origin(), std::move(*operation.collective),
                    [&] { return definedness_of(check_buffers()); });
}

[[gnu::flatten]] int Traffic::block_on_messages(Operation& operation, MPI_Status* status,
                                                FunctionRef<int(MPI_Status*)> forward) {
  if (operation.matched != nullptr || has_profiler_below())
    return block_in_library(status, forward);
  return operation.replaces ? block_on_copy(operation, status, forward)
                            : block_by_testing(operation, status);
}

[[gnu::noinline]] int Traffic::block_in_library(MPI_Status* status,
                                                FunctionRef<int(MPI_Status*)> forward) {
  peers::DeferredErrors errors;
  const int result = peers::DeferredErrors::result_of(forward(status));
  if (result != MPI_SUCCESS) fail(result, status, errors.has_fatal());
  return result;
}

[[gnu::noinline]] int Traffic::block_on_copy(Operation& operation, MPI_Status* status,
                                             FunctionRef<int(MPI_Status*)> forward) {
  std::optional<std::vector<char>> packed;
  if (is_real(operation.send) && receive_ != nullptr) {
    packed = packed_copy(*operation.send, operation.comm);
    if (!packed) return block_in_library(status, forward);
    operation.send->data = {address_of(packed->data()), std::ssize(*packed)};
    operation.send->datatype = MPI_PACKED;
  }
  const int result = block_by_testing(operation, status);
#ifndef OPEN_MPI
  if (result == MPI_SUCCESS && receive_ != nullptr) status->MPI_ERROR = MPI_SUCCESS;
#endif
  return result;
}

int Traffic::block_by_testing(Operation& operation, MPI_Status* status) {
  peers::DeferredErrors errors;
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
#ifdef OPEN_MPI
  // A short send is over at once, and its request needs no freeing.
  if (is_shared_request(sending)) sending = MPI_REQUEST_NULL;
  if (sending == MPI_REQUEST_NULL && receiving == MPI_REQUEST_NULL) return result;
#endif

  const auto test = [&](MPI_Request& request, MPI_Status* its_status) {
    int is_done = 0;
    if (request == MPI_REQUEST_NULL) return true;
    const auto ask = [&] { return MPISAN_DIRECT(PMPI_Test)(&request, &is_done, its_status); };
    // MPICH may take the error of a test to the world's handler, not to the communicator's.
    const int error = is_open_mpi ? ask() : errors.quietly(ask);
    if (error == MPI_SUCCESS) return is_done != 0;
    request = MPI_REQUEST_NULL;
    fail(result = error, its_status == MPI_STATUS_IGNORE ? nullptr : its_status,
         !operation.call.errors_return());
    if (!is_open_mpi) PMPI_Comm_call_errhandler(operation.comm, error);
    return true;
  };
  const auto needs = [&](unsigned choice) {
    if (result != MPI_SUCCESS) return peers::Needs{};
    const bool is_for_send =
        sending != MPI_REQUEST_NULL && (receiving == MPI_REQUEST_NULL || choice % 2 == 0);
    return is_for_send ? peers::Needs{peers::need_of(sent_, operation.call.origin())}
                       : needs_of_receive();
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

peers::Needs Traffic::needs(const Origin& origin) const {
  if (agreement_ != nullptr) return peers::needs_of(*agreement_);
  if (receive_ != nullptr) return needs_of_receive();
  return waits_for_receiver_ ? peers::Needs{peers::need_of(sent_, origin)} : peers::Needs{};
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

[[gnu::noinline]] void Traffic::fail(int error, const MPI_Status* status, bool is_fatal) {
  if (peers::class_of_error(error) == MPI_ERR_TRUNCATE) {
    if (agreement_ != nullptr) peers::await_verdict(*agreement_);
    if (receive_ != nullptr && status != nullptr)
      peers::report_truncation(*std::exchange(receive_, nullptr), *status, is_fatal);
  }
  peers::disown(sent_);
  abandon();
}

}  // namespace mpisan
