// Point-to-point communication: sends, receives, the attached buffer, probes and partitions.

#include <fmt/core.h>

#include "runtime/job/job.h"
#include "runtime/operations/attached_buffer.h"
#include "runtime/operations/forms.h"
#include "runtime/peers/receives.h"
#include "runtime/peers/waiting.h"

namespace mpisan {
namespace {

[[gnu::cold, gnu::noinline]] bool object_to_peer(Call& call, int peer, int peers, bool is_receive) {
  return call.object(
      out_of_range(is_receive ? "source" : "dest", peer, 0, peers - 1,
                   is_receive ? "MPI_ANY_SOURCE or MPI_PROC_NULL" : "MPI_PROC_NULL"));
}

[[gnu::cold, gnu::noinline]] bool object_to_tag(Call& call, int tag, bool is_receive) {
  return call.object(bad_tag("tag", tag, job.largest_tag, is_receive));
}

// Whether there is a real peer.
bool check_route(Call& call, const CommunicatorState* comm, Envelope route, bool is_receive) {
  if (comm == nullptr) return false;
  const bool is_peer = route.peer >= 0 && route.peer < comm->peer_count();
  if (!is_peer && route.peer != MPI_PROC_NULL && !(is_receive && route.peer == MPI_ANY_SOURCE))
    return object_to_peer(call, route.peer, comm->peer_count(), is_receive);
  if ((route.tag < 0 || route.tag > job.largest_tag) && !(is_receive && route.tag == MPI_ANY_TAG))
    return object_to_tag(call, route.tag, is_receive);
  return route.peer != MPI_PROC_NULL;
}

Transfer* add_message(Operation& operation, const BufferArgument& buffer, Envelope route,
                      MPI_Comm comm, Access access) {
  const bool is_receive = access == Access::write;
  operation.comm = comm;
  const CommunicatorState* state = operation.call.communicator(comm);
  operation.context = peers::context_of(state);
  Transfer* transfer = nullptr;
  if (check_route(operation.call, state, route, is_receive)) {
    transfer = operation.add(buffer, access);
  } else {
    operation.typemap_of(buffer);
  }
  if (transfer != nullptr) transfer->may_be_partial = is_receive;
  std::optional<Route>& direction = is_receive ? operation.receive : operation.send;
  const Typemap* type = transfer != nullptr ? transfer->region.type : region_of(buffer).type;
  direction.emplace(Route{
      route.peer, route.tag, {address_of(buffer.address), buffer.count, type}, buffer.datatype});
  return transfer;
}

template <SendMode mode>
[[gnu::flatten, gnu::noinline]] void send(Operation& operation, const void* buf, Count count,
                                          MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  operation.mode = mode;
  add_message(operation, {buf, count, datatype}, {dest, tag}, comm, Access::read);
}

[[gnu::flatten, gnu::noinline]] void receive(Operation& operation, void* buf, Count count,
                                             MPI_Datatype datatype, int source, int tag,
                                             MPI_Comm comm) {
  add_message(operation, {buf, count, datatype}, {source, tag}, comm, Access::write);
}

void send_receive(Operation& operation, const void* sendbuf, Count sendcount, MPI_Datatype sendtype,
                  int dest, int sendtag, void* recvbuf, Count recvcount, MPI_Datatype recvtype,
                  int source, int recvtag, MPI_Comm comm) {
  add_message(operation, {sendbuf, sendcount, sendtype, BufferArgument::send}, {dest, sendtag},
              comm, Access::read);
  add_message(operation, {recvbuf, recvcount, recvtype, BufferArgument::receive}, {source, recvtag},
              comm, Access::write);
}

void send_receive_replace(Operation& operation, void* buf, Count count, MPI_Datatype datatype,
                          int dest, int sendtag, int source, int recvtag, MPI_Comm comm) {
  Transfer* received =
      add_message(operation, {buf, count, datatype}, {source, recvtag}, comm, Access::write);
  operation.replaces = true;
  if (received == nullptr)
    return send<SendMode::standard>(operation, buf, count, datatype, dest, sendtag, comm);
  operation.send = {dest, sendtag, received->region, datatype};
  received->is_updated =
      check_route(operation.call, operation.call.communicator(comm), {dest, sendtag}, false);
}

// Buffered sends.

// Only a message that could not fit in the empty buffer is sure to be wrong.
void buffered_send(Operation& operation, const void* buf, Count count, MPI_Datatype datatype,
                   int dest, int tag, MPI_Comm comm) {
  operation.mode = SendMode::buffered;
  const Transfer* message =
      add_message(operation, {buf, count, datatype}, {dest, tag}, comm, Access::read);
  if (message == nullptr || attached_buffer().may_have_other || !span_of(message->region)) return;
  const Offset needed = message->region.size() + MPI_BSEND_OVERHEAD;
  if (needed <= attached_buffer().size) return;
  Objection objection = other_objection(
      fmt::format("needs {} bytes of attached buffer, but there are {}", needed,
                  attached_buffer().size),
      "attach, for each message that may be pending, its MPI_Pack_size plus MPI_BSEND_OVERHEAD");
  if (attached_buffer().size > 0)
    objection.notes.insert(objection.notes.begin(),
                           {"buffer", "attached", "", attached_buffer().attached_by.site});
  operation.call.object(tolerated(objection));
}

struct Attach {
  static int run(Call& call, auto* next, void* buffer, auto size) {
#ifdef MPI_BUFFER_AUTOMATIC
    if (buffer == MPI_BUFFER_AUTOMATIC) {
      attached_buffer().may_have_other = true;
      return next(buffer, size);
    }
#endif
    Transfer space;
    if (attached_buffer().size > 0)
      call.object(
          other_objection("is called while a buffer is attached", "call MPI_Buffer_detach first"));
    if (call.count(size, "size"))
      call.use({address_of(buffer), size, &plain_byte()}, Access::write, "buffer", &space);
    const int result = next(buffer, size);
    if (result != MPI_SUCCESS) return result;
    attached_buffer().loan.keep(space, call.caller());
    attached_buffer().attached_by = call.origin();
    attached_buffer().size = size;
    return result;
  }
};

struct Detach {
  static int run(Call& call, auto* next, void* buffer_address, auto* size) {
    call.writes(static_cast<void**>(buffer_address), 1, "buffer_addr");
    call.writes(size, 1, "size");
    attached_buffer().loan.check_scope(call.caller());
    const int result = next(buffer_address, size);
    attached_buffer().loan.end(call.caller());
    attached_buffer().size = 0;
    return result;
  }
};

[[maybe_unused]] void attach_other(Call& /*call*/) { attached_buffer().may_have_other = true; }

// Probes.

// Null if the checks across ranks have nothing to do with this probe.
peers::Context* check_probe(Call& call, int source, int tag, MPI_Comm comm, MPI_Status* status) {
  call.check_thread();
  call.writes_statuses(status, 1);
  const CommunicatorState* state = call.communicator(comm);
  return check_route(call, state, {source, tag}, true) ? peers::context_of(state) : nullptr;
}

// Returns when the library's blocking probe will not block.
void await_message(Call& call, peers::Context* context, int source, int tag, MPI_Comm comm) {
  if (context == nullptr) return;
  const auto needs = [&](unsigned /*choice*/) {
    const int rank = source == MPI_ANY_SOURCE ? source : context->world_rank_of_peer(source);
    return peers::needs_of_message(*context, rank, tag, nullptr);
  };
  peers::wait_until({call, needs}, [&] {
    int is_there = 0;
    return MPISAN_DIRECT(PMPI_Iprobe)(source, tag, comm, &is_there, MPI_STATUS_IGNORE) !=
               MPI_SUCCESS ||
           is_there != 0;
  });
}

struct Probe {
  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, MPI_Status* status) {
    await_message(call, check_probe(call, source, tag, comm, status), source, tag, comm);
    return next(source, tag, comm, status);
  }

  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, int* flag,
                 MPI_Status* status) {
    call.expect_repeats(1, flag, status);
    check_probe(call, source, tag, comm, status);
    call.writes(flag, 1, "flag");
    peers::poll_now_and_then();
    return next(source, tag, comm, flag, status);
  }
};

// The message is there unless `flag` says that it is not. Taking it counts as posting its receive.
int probe_and_take(Call& call, int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                   MPI_Status* status, FunctionRef<int(MPI_Status*)> forward) {
  peers::Context* context = check_probe(call, source, tag, comm, status);
  role::New<Messages> taken;
  taken.before(call, message);
  flag == nullptr ? await_message(call, context, source, tag, comm) : peers::poll_now_and_then();
  MPI_Status own_status;
  if (status == MPI_STATUS_IGNORE) status = &own_status;
  const int result = forward(status);
  if (result != MPI_SUCCESS || (flag != nullptr && *flag == 0)) return result;
  taken.after(call, message);
  if (context != nullptr) {
    peers::Receive* receive =
        peers::post(*context, status->MPI_SOURCE, status->MPI_TAG, call.origin(), {});
    peers::note_arrival(*receive, *status);
    Messages::table.find(*message)->state.receive = receive;
  }
  return result;
}

struct MatchedProbe {
  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, MPI_Message* message,
                 MPI_Status* status) {
    return probe_and_take(call, source, tag, comm, nullptr, message, status,
                          [&](MPI_Status* used) { return next(source, tag, comm, message, used); });
  }

  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, int* flag,
                 MPI_Message* message, MPI_Status* status) {
    call.writes(flag, 1, "flag");
    return probe_and_take(call, source, tag, comm, flag, message, status, [&](MPI_Status* used) {
      return next(source, tag, comm, flag, message, used);
    });
  }
};

// The handle is given up before the call: by its end, the library may have reused the value.
void matched_receive(Operation& operation, void* buf, Count count, MPI_Datatype datatype,
                     MPI_Message* message) {
  role::Freed<Messages> freed;
  freed.before(operation.call, message);
  if (operation.call.is_refused() || *message == MPI_MESSAGE_NO_PROC) return;
  if (Transfer* transfer = operation.add({buf, count, datatype}, Access::write))
    transfer->may_be_partial = true;
  if (operation.call.is_refused()) return;
  operation.receive = {.data = region_of({buf, count, datatype})};
  if (const auto* entry = Messages::table.find_live(*message))
    operation.matched = entry->state.receive;
  freed.after(operation.call, message);
}

// Partitioned communication.

template <Access access>
struct Partitioned {
  static int run(Call& call, auto* next, auto* buf, int partitions, MPI_Count count,
                 MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Info info,
                 MPI_Request* request) {
    Operation operation(call);
    Count total = 0;
    role::Hints().before(call, info);
    const bool is_valid = call.communicator(comm) != nullptr &&
                          call.count(partitions, "partitions") && call.count(count) &&
                          !__builtin_mul_overflow(partitions, count, &total);
    if (is_valid) {
      if (Transfer* whole =
              add_message(operation, {buf, total, datatype}, {peer, tag}, comm, access))
        whole->may_be_partial = false;
    }
    operation.context = nullptr;  // Its messages match only other partitioned ones.
    return run_persistent(
        operation, request,
        [&] { return next(buf, partitions, count, datatype, peer, tag, comm, info, request); },
        is_valid ? partitions : 0);
  }
};

Request* partitioned_request(Call& call, MPI_Request handle, Count partition) {
  Request* request = requests::find(call, handle);
  if (request == nullptr || request->kept == nullptr) return nullptr;
  const auto partitions = static_cast<Count>(request->kept->partitions.size());
  return call.within(partition, 0, partitions - 1, "partition") ? request : nullptr;
}

[[maybe_unused]] void ready(Call& call, int partition, MPI_Request handle) {
  if (Request* request = partitioned_request(call, handle, partition))
    lend_partition(call, *request, partition);
}

[[maybe_unused]] void ready_range(Call& call, int low, int high, MPI_Request handle) {
  for (Count partition = low; partition <= high && !call.is_refused(); ++partition)
    ready(call, static_cast<int>(partition), handle);
}

[[maybe_unused]] void ready_list(Call& call, int length, const int* partitions,
                                 MPI_Request handle) {
  if (!call.count(length, "length") || !call.reads(partitions, length, "array_of_partitions"))
    return;
  for (int index = 0; index < length; ++index) ready(call, partitions[index], handle);
}

struct Arrived {
  static int run(Call& call, auto* next, MPI_Request handle, int partition, int* flag) {
    Request* request = partitioned_request(call, handle, partition);
    call.writes(flag, 1, "flag");
    const int result = next(handle, partition, flag);
    if (result == MPI_SUCCESS && *flag != 0 && request != nullptr)
      return_partition(call, *request, partition);
    return result;
  }
};

}  // namespace

MPISAN_INTERCEPT_OPERATION(Send, Isend, send<SendMode::standard>);
MPISAN_INTERCEPT_OPERATION(Ssend, Issend, send<SendMode::synchronous>);
MPISAN_INTERCEPT_OPERATION(Rsend, Irsend, send<SendMode::ready>);
MPISAN_INTERCEPT_OPERATION(Recv, Irecv, receive);
MPISAN_INTERCEPT_OPERATION(Sendrecv, Isendrecv, send_receive);
MPISAN_INTERCEPT_OPERATION(Sendrecv_replace, Isendrecv_replace, send_receive_replace);
MPISAN_INTERCEPT_OPERATION(Mrecv, Imrecv, matched_receive);

MPISAN_INTERCEPT_LARGE(Bsend, Blocking<buffered_send>);
MPISAN_INTERCEPT_LARGE(Ibsend, Nonblocking<buffered_send>);
// The buffer may be attached at any time before the request is started.
MPISAN_INTERCEPT_LARGE(Bsend_init, Persistent<send<SendMode::buffered>>);
MPISAN_INTERCEPT_LARGE(Buffer_attach, Attach);
MPISAN_INTERCEPT_LARGE(Buffer_detach, Detach);
MPISAN_INTERCEPT_LARGE(Comm_attach_buffer, Checked<attach_other>);
MPISAN_INTERCEPT_LARGE(Session_attach_buffer, Checked<attach_other>);

MPISAN_INTERCEPT(Probe, Probe);
MPISAN_INTERCEPT(Iprobe, Probe);
MPISAN_INTERCEPT(Mprobe, MatchedProbe);
MPISAN_INTERCEPT(Improbe, MatchedProbe);

MPISAN_INTERCEPT(Psend_init, Partitioned<Access::read>);
MPISAN_INTERCEPT(Precv_init, Partitioned<Access::write>);
MPISAN_INTERCEPT(Pready, Checked<ready>);
MPISAN_INTERCEPT(Pready_range, Checked<ready_range>);
MPISAN_INTERCEPT(Pready_list, Checked<ready_list>);
MPISAN_INTERCEPT(Parrived, Arrived);

}  // namespace mpisan
