#include "runtime/operations/lifecycle.h"

#include "runtime/operations/message_ends.h"
#include "runtime/peers/buffering.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/one_sided/contacts.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan {
namespace {

void check_memory(Call& call, std::span<Transfer> transfers) {
  program_step.store(program_step.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  for (Transfer& transfer : transfers) {
    if (transfer.role != Transfer::Role::argument) check_transfer(transfer, call.caller());
  }
  if (transfers.size() > 1) check_overlap_within_call(transfers, call.caller());
}

[[gnu::noinline]] void begin_collective(Operation& operation, Traffic& traffic) {
  traffic.begin_collective(operation, [&] {
    check_memory(operation.call, operation.transfers());
    return operation.transfers();
  });
}

// What a refused call would have done to memory is of no interest.
std::span<Transfer> check_and_begin(Operation& operation, Traffic& traffic) {
  operation.call.check_thread();
  if (operation.call.is_refused()) return {};
  if (operation.collective) {
    begin_collective(operation, traffic);
  } else {
    check_memory(operation.call, operation.transfers());
    traffic.begin_messages(operation);
  }
  return operation.transfers();
}

void lend(Call& call, std::span<const Transfer> transfers, bool has_user_operator, Loans& loans) {
  for (const Transfer& transfer : transfers) {
    // memcheck would blame the callback, which runs as the program's own code.
    if (has_user_operator && transfer.access == Access::write && shadow().tracks_definedness()) {
      loans.keep(transfer, call.caller());
    } else {
      loans.lend(transfer, call.caller());
    }
  }
}

Offset bytes_arrived(const MPI_Status& status) {
  int is_cancelled = 0;
  MPISAN_DIRECT(PMPI_Test_cancelled)(&status, &is_cancelled);
  return is_cancelled != 0 ? 0 : std::max<Offset>(bytes_of_message(status), 0);
}

[[gnu::noinline]] void define(std::span<const Transfer> transfers, const MPI_Status* status) {
  for (const Transfer& transfer : transfers) {
    if (transfer.access == Access::read || transfer.role == Transfer::Role::local ||
        transfer.placement.kind == Placement::Kind::unsound) {
      continue;
    }
    const Offset size = transfer.region.size();
    const bool is_measured = transfer.may_be_partial && status != nullptr;
    shadow().define(transfer.region, is_measured ? std::min(size, bytes_arrived(*status)) : size);
  }
}

// Some transports write behind memcheck's back, and others copy undefined bytes of their own.
void define_received(std::span<const Transfer> transfers, const MPI_Status* status) {
  if (shadow().tracks_definedness()) define(transfers, status);
}

[[gnu::noinline]] std::unique_ptr<KeptTransfers> keep(std::span<const Transfer> transfers) {
  auto kept = std::make_unique<KeptTransfers>();
  for (const Transfer& transfer : transfers) {
    if (transfer.role == Transfer::Role::argument) continue;
    kept->transfers.push_back(transfer);
    kept->typemaps.push_back(hold(transfer.region.type));
  }
  return kept;
}

Request* make_request(Operation& operation) {
  Request* request = requests::make();
  request->origin = operation.call.origin();
  if (const std::optional<Route>& route = operation.receive ? operation.receive : operation.send)
    request->envelope = {route->peer, route->tag};
  // MPI_Isendrecv's status is not to be trusted in MPICH.
  request->is_receive = !operation.is_collective && !operation.send &&
                        !operation.transfers().empty() &&
                        operation.transfers().back().may_be_partial;
  request->is_collective = operation.is_collective;
  request->can_be_polled =
      operation.is_collective || operation.send.has_value() != operation.receive.has_value();
  request->has_user_operator = operation.has_user_operator;
  return request;
}

void restart_traffic(Request& request) {
  const KeptTransfers& kept = *request.kept;
  if (kept.context == nullptr || !peers::channel::is_open) return;
  if (kept.send_mode) {
    request.traffic.begin_send(*kept.context, request.origin, kept.route, *kept.send_mode,
                               kept.transfers);
  } else {
    request.traffic.begin_receive(*kept.context, request.origin, kept.route);
  }
}

Transfer partition_of(const Request& request, Count partition) {
  Transfer part = request.kept->transfers.front();
  part.region.count /= static_cast<Count>(request.kept->partitions.size());
  part.region.origin += partition * part.region.count * part.region.type->bounds.extent;
  if (part.placement.is_known()) part.placement.span = *span_of(part.region);
  return part;
}

bool has_partition(const Request& request, Count partition) {
  return request.is_active && request.kept != nullptr && !request.kept->transfers.empty() &&
         partition >= 0 && partition < static_cast<Count>(request.kept->partitions.size());
}

[[gnu::noinline]] void complete_kept(Call& call, Request& request, const MPI_Status* status) {
  if (request.kept->partitions.empty())
    define_received(request.kept->transfers, request.is_receive ? status : nullptr);
  for (Count partition = 0; has_partition(request, partition); ++partition)
    return_partition(call, request, partition);
}

}  // namespace

[[gnu::flatten]] int run_blocking(Operation& operation, MPI_Status* const* status,
                                  FunctionRef<int(MPI_Status*)> forward) {
  Call& call = operation.call;
  MPI_Status own_status;
  MPI_Status* used_status = nullptr;
  if (status != nullptr) {
    call.writes_statuses(*status, 1);
    used_status = *status;
  }
  Traffic traffic;
  const std::span<Transfer> transfers = check_and_begin(operation, traffic);
  if (status != nullptr && *status == MPI_STATUS_IGNORE &&
      (traffic.needs_status() || shadow().tracks_definedness())) {
    used_status = &own_status;
  }
  Loans loans;
  if (program_has_threads.load(std::memory_order_relaxed)) {
    lend(call, transfers, operation.has_user_operator, loans);
  }
  const int result = traffic.block(operation, used_status, forward);
  if (contacts.takes_notes() && result == MPI_SUCCESS) note_message_ends(operation);
  loans.end(call.caller());
  define_received(transfers, result == MPI_SUCCESS ? used_status : nullptr);
  if (result != MPI_SUCCESS) traffic.fail(result, nullptr, false);
  if (traffic.sent().is_watched) [[unlikely]] {
    const peers::Sent sent = traffic.sent();
    traffic.complete(used_status, transfers);
    peers::await_receive(call, call.origin(), sent);
  } else {
    traffic.complete(used_status, transfers);
  }
  return result;
}

[[gnu::flatten]] int run_detached(Operation& operation, Request** request,
                                  FunctionRef<int()> forward) {
  Request& made = *make_request(operation);
  const std::span<Transfer> transfers = check_and_begin(operation, made.traffic);
  // Lent first, since the library may write at once, and what was there must be known.
  lend(operation.call, transfers, operation.has_user_operator, made.loans);
  const int result = forward();
  *request = result == MPI_SUCCESS ? &made : nullptr;
  if (result != MPI_SUCCESS) {
    made.traffic.fail(result, nullptr, false);
    requests::destroy(&made);
    return result;
  }
  // MPI_Isendrecv's status does not say what it has received.
  if (operation.send && operation.receive) made.traffic.abandon();
  made.is_active = true;
  const auto is_written = [](const Transfer& each) { return each.access == Access::write; };
  if (shadow().tracks_definedness() &&
      std::any_of(transfers.begin(), transfers.end(), is_written)) {
    made.kept = keep(transfers);
  }
  return result;
}

int run_nonblocking(Operation& operation, MPI_Request* handle, FunctionRef<int()> forward) {
  operation.call.writes(handle, 1, "request");
  Request* request = nullptr;
  const int result = run_detached(operation, &request, forward);
  if (request != nullptr) requests::enter(handle, request);
  return result;
}

int run_persistent(Operation& operation, MPI_Request* handle, FunctionRef<int()> forward,
                   Count partitions) {
  operation.call.writes(handle, 1, "request");
  if (operation.collective && !operation.call.is_refused()) {
    // The ranks agree on it once. Its starts may come in any order.
    Traffic traffic;
    traffic.begin_collective(operation, [] { return std::span<Transfer>{}; });
    traffic.abandon();
  }
  const int result = forward();
  if (result != MPI_SUCCESS) return result;
  Request* request = make_request(operation);
  request->is_persistent = true;
  request->kept = keep(operation.call.is_refused() ? std::span<Transfer>{} : operation.transfers());
  request->kept->partitions.resize(partitions);
  const std::optional<Route>& route = operation.receive ? operation.receive : operation.send;
  request->can_be_polled = route && operation.context != nullptr && !operation.call.is_refused();
  if (request->can_be_polled) {
    request->kept->context = operation.context->shared_from_this();
    if (operation.send) request->kept->send_mode = operation.mode;
    request->kept->typemaps.push_back(hold(route->data.type));
    request->kept->route = *route;
  }
  requests::enter(handle, request);
  return result;
}

void start(Call& call, Request& request) {
  request.is_active = true;
  std::vector<Transfer>& transfers = request.kept->transfers;
  if (request.kept->partitions.empty()) {
    check_memory(call, transfers);
    restart_traffic(request);
    lend(call, transfers, request.has_user_operator, request.loans);
  } else if (!transfers.empty() && transfers.front().access == Access::write) {
    check_memory(call, transfers);
    for (Count partition = 0; has_partition(request, partition); ++partition) {
      request.kept->partitions[partition].lend(partition_of(request, partition), call.caller());
    }
  }
}

void lend_partition(Call& call, Request& request, Count partition) {
  if (!has_partition(request, partition)) return;
  Transfer part = partition_of(request, partition);
  check_transfer(part, call.caller());
  request.kept->partitions[partition].lend(part, call.caller());
}

void return_partition(Call& call, Request& request, Count partition) {
  if (!has_partition(request, partition) || request.kept->partitions[partition].empty()) return;
  request.kept->partitions[partition].end(call.caller());
  const Transfer part = partition_of(request, partition);
  define_received({&part, 1}, nullptr);
}

void complete(Call& call, Request& request, const MPI_Status* status) {
  if (!request.is_active) return;
  request.loans.end(call.caller());
  if (request.observer != nullptr) request.observer->completed(call.caller());
  if (request.kept != nullptr) complete_kept(call, request, status);
  request.traffic.complete(
      status, request.kept == nullptr ? std::span<Transfer>{} : request.kept->transfers);
  request.is_active = false;
}

void abandon(Request& request) {
  if (!std::exchange(request.is_active, false)) return;
  request.traffic.abandon();
  request.loans.abandon();
  if (request.kept == nullptr) return;
  for (Loans& partition : request.kept->partitions) partition.abandon();
  define_received(request.kept->transfers, nullptr);
}

}  // namespace mpisan
