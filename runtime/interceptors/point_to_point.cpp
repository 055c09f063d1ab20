// Sends, receives and probes.

#include <fmt/core.h>

#include "runtime/job/job.h"
#include "runtime/operations/attached_buffer.h"
#include "runtime/operations/forms.h"

namespace mpisan {
namespace {

// Whether there is a real peer.
bool check_route(Call& call, const CommunicatorState* comm, Route route, bool is_receive) {
  if (comm == nullptr) return false;
  const bool is_peer = route.peer >= 0 && route.peer < comm->peer_count();
  if (!is_peer && route.peer != MPI_PROC_NULL && !(is_receive && route.peer == MPI_ANY_SOURCE)) {
    return call.object(
        out_of_range(is_receive ? "source" : "dest", route.peer, 0, comm->peer_count() - 1,
                     is_receive ? "MPI_ANY_SOURCE or MPI_PROC_NULL" : "MPI_PROC_NULL"));
  }
  if ((route.tag < 0 || route.tag > job.largest_tag) && !(is_receive && route.tag == MPI_ANY_TAG)) {
    return call.object(bad_tag("tag", route.tag, job.largest_tag, is_receive));
  }
  return route.peer != MPI_PROC_NULL;
}

Transfer* add_message(Operation& operation, const BufferArgument& buffer, Route route,
                      MPI_Comm comm, Access access) {
  const bool is_receive = access == Access::write;
  operation.comm = comm;
  (is_receive ? operation.receive : operation.send) = route;
  if (!check_route(operation.call, operation.call.communicator(comm), route, is_receive)) {
    operation.typemap_of(buffer);
    return nullptr;
  }
  Transfer* transfer = operation.add(buffer, access);
  if (transfer != nullptr) transfer->may_be_partial = is_receive;
  return transfer;
}

void send(Operation& operation, const void* buf, Count count, MPI_Datatype datatype, int dest,
          int tag, MPI_Comm comm) {
  add_message(operation, {buf, count, datatype}, {dest, tag}, comm, Access::read);
}

void receive(Operation& operation, void* buf, Count count, MPI_Datatype datatype, int source,
             int tag, MPI_Comm comm) {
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
  if (received == nullptr) return send(operation, buf, count, datatype, dest, sendtag, comm);
  operation.send = {dest, sendtag};
  received->is_updated =
      check_route(operation.call, operation.call.communicator(comm), {dest, sendtag}, false);
}

// Buffered sends.

// Only a message that could not fit in the empty buffer is sure to be wrong.
void buffered_send(Operation& operation, const void* buf, Count count, MPI_Datatype datatype,
                   int dest, int tag, MPI_Comm comm) {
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

void probe(Call& call, int source, int tag, MPI_Comm comm) {
  call.check_thread();
  check_route(call, call.communicator(comm), {source, tag}, true);
}

// The message is there unless `flag` says that it is not.
struct MatchedProbe {
  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, MPI_Message* message,
                 MPI_Status* status) {
    return CheckedThen<probe, Roles<Any, Any, Any, NewMessage, role::StatusOut>>::run(
        call, next, source, tag, comm, message, status);
  }

  static int run(Call& call, auto* next, int source, int tag, MPI_Comm comm, int* flag,
                 MPI_Message* message, MPI_Status* status) {
    NewMessage().before(call, message);
    const int result =
        CheckedThen<probe, Roles<Any, Any, Any, role::Out, Any, role::StatusOut>>::run(
            call, next, source, tag, comm, flag, message, status);
    if (result == MPI_SUCCESS && *flag != 0) NewMessage().after(call, message);
    return result;
  }

 private:
  using Any = role::Any;
  using NewMessage = role::New<Messages>;
};

// The handle is given up before the call: by its end, the library may have reused the value.
void matched_receive(Operation& operation, void* buf, Count count, MPI_Datatype datatype,
                     MPI_Message* message) {
  role::Freed<Messages> freed;
  freed.before(operation.call, message);
  if (operation.call.is_refused() || *message == MPI_MESSAGE_NO_PROC) return;
  if (Transfer* transfer = operation.add({buf, count, datatype}, Access::write))
    transfer->may_be_partial = true;
  if (!operation.call.is_refused()) freed.after(operation.call, message);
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

using namespace role;

}  // namespace

MPISAN_INTERCEPT_OPERATION(Send, Isend, send);
MPISAN_INTERCEPT_OPERATION(Ssend, Issend, send);
MPISAN_INTERCEPT_OPERATION(Rsend, Irsend, send);
MPISAN_INTERCEPT_OPERATION(Recv, Irecv, receive);
MPISAN_INTERCEPT_OPERATION(Sendrecv, Isendrecv, send_receive);
MPISAN_INTERCEPT_OPERATION(Sendrecv_replace, Isendrecv_replace, send_receive_replace);
MPISAN_INTERCEPT_OPERATION(Mrecv, Imrecv, matched_receive);

MPISAN_INTERCEPT_LARGE(Bsend, Blocking<buffered_send>);
MPISAN_INTERCEPT_LARGE(Ibsend, Nonblocking<buffered_send>);
// The buffer may be attached at any time before the request is started.
MPISAN_INTERCEPT_LARGE(Bsend_init, Persistent<send>);
MPISAN_INTERCEPT_LARGE(Buffer_attach, Attach);
MPISAN_INTERCEPT_LARGE(Buffer_detach, Detach);
MPISAN_INTERCEPT_LARGE(Comm_attach_buffer, Checked<attach_other>);
MPISAN_INTERCEPT_LARGE(Session_attach_buffer, Checked<attach_other>);

MPISAN_INTERCEPT(Probe, CheckedThen<probe, Roles<Any, Any, Any, StatusOut>>);
MPISAN_INTERCEPT(Iprobe, CheckedThen<probe, Roles<Any, Any, Any, Out, StatusOut>>);
MPISAN_INTERCEPT(Mprobe, MatchedProbe);
MPISAN_INTERCEPT(Improbe, MatchedProbe);

MPISAN_INTERCEPT(Psend_init, Partitioned<Access::read>);
MPISAN_INTERCEPT(Precv_init, Partitioned<Access::write>);
MPISAN_INTERCEPT(Pready, Checked<ready>);
MPISAN_INTERCEPT(Pready_range, Checked<ready_range>);
MPISAN_INTERCEPT(Pready_list, Checked<ready_list>);
MPISAN_INTERCEPT(Parrived, Arrived);

}  // namespace mpisan
