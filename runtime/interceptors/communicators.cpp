// Groups, communicators, their attributes, and the creation of processes.

#include "runtime/interceptors/new_communicator.h"
#include "runtime/operations/forms.h"

namespace mpisan {
namespace {

using namespace role;
using NewComm = New<Communicators>;
using NewGroup = New<Groups>;
using NewInfo = New<Infos>;

int size_of_group(Call& call, MPI_Group group) {
  int size = 0;
  if (call.handle<Groups>(group) != nullptr) PMPI_Group_size(group, &size);
  return size;
}

void check_ranks(Call& call, MPI_Group group, int n, const int* ranks) {
  const int size = size_of_group(call, group);
  if (call.is_refused() || !call.within(n, 0, size, "number of ranks") ||
      !call.reads(ranks, n, "ranks"))
    return;
  std::vector<bool> is_named(size);
  for (int index = 0; index < n; ++index) {
    if (!call.within(ranks[index], 0, size - 1, "rank")) return;
    if (is_named[ranks[index]]) call.object(tolerated(other_objection("is given a rank twice")));
    is_named[ranks[index]] = true;
  }
}

void check_ranges(Call& call, MPI_Group group, int n,
                  int (*ranges)[3]) {  // NOLINT(*-avoid-c-arrays)
  if (call.handle<Groups>(group) != nullptr && call.count(n, "n"))
    call.reads(&ranges[0][0], Count{3} * n, "ranges");
}

void check_translation(Call& call, MPI_Group from, int n, const int* ranks, MPI_Group to,
                       int* translated) {
  const int size = size_of_group(call, from);
  if (call.handle<Groups>(to) == nullptr || !call.count(n, "n") || !call.reads(ranks, n, "ranks1"))
    return;
  call.writes(translated, n, "ranks2");
  for (int index = 0; index < n && !call.is_refused(); ++index) {
    if (ranks[index] != MPI_PROC_NULL) call.within(ranks[index], 0, size - 1, "rank");
  }
}

struct Color : Any {
  static void before(Call& call, int color) {
    if (color != MPI_UNDEFINED && color < 0) call.object(tolerated(negative("color", color)));
  }
};

void check_root(Call& call, int root, MPI_Comm handle) {
  if (const CommunicatorState* comm = call.communicator(handle))
    call.within(root, 0, comm->size - 1, "root");
}

void check_leader(Call& call, MPI_Comm local, int local_leader, MPI_Comm peer, int remote_leader) {
  const CommunicatorState* comm = call.communicator(local, "local_comm");
  if (comm == nullptr || !call.within(local_leader, 0, comm->size - 1, "local_leader") ||
      comm->rank != local_leader)
    return;
  if (const CommunicatorState* bridge = call.communicator(peer, "peer_comm")) {
    call.within(remote_leader, 0, bridge->peer_count() - 1, "remote_leader");
  }
}

// The new communicator cannot be asked about until the request completes.
struct Duplicate {
  static int run(Call& call, auto* next, MPI_Comm comm, MPI_Comm* copy, MPI_Request* request) {
    return begin(call, comm, MPI_INFO_NULL, copy, request,
                 [&] { return next(comm, copy, request); });
  }
  static int run(Call& call, auto* next, MPI_Comm comm, MPI_Info info, MPI_Comm* copy,
                 MPI_Request* request) {
    Hints().before(call, info);
    return begin(call, comm, info, copy, request, [&] { return next(comm, info, copy, request); });
  }

 private:
  static int begin(Call& call, MPI_Comm comm, MPI_Info info, MPI_Comm* copy, MPI_Request* request,
                   FunctionRef<int()> forward) {
    Operation operation(call);
    operation.comm = comm;
    operation.is_collective = true;
    const CommunicatorState* state = call.communicator(comm);
    call.writes(copy, 1, "newcomm");
    operation.context = call.is_refused() ? nullptr : peers::context_of(state);
    peers::ContextPtr offspring;
    if (operation.context != nullptr) {
      operation.collective = {.synchrony = peers::Synchrony::all, .is_duplication = true};
      offspring = operation.context->duplicate(operation.context->name_offspring());
      offspring->read_hints(info);
    }
    const int result = run_nonblocking(operation, request, forward);
    if (result == MPI_SUCCESS && state != nullptr)
      Communicators::table.add(*copy, call.origin(), *state).state.context = offspring;
    return result;
  }
};

void set_hints(Call& call, MPI_Comm comm, MPI_Info info) {
  peers::Context* context = peers::context_of(call.communicator(comm));
  Hints().before(call, info);
  if (context != nullptr && !call.is_refused()) context->read_hints(info);
}

// The same handle each time, and nobody's to leak.
struct Parent : Out {
  static void after(Call& /*call*/, MPI_Comm* parent) {
    if (*parent != MPI_COMM_NULL && Communicators::table.find_live(*parent) == nullptr)
      Communicators::discover(*parent);
  }
};

void check_spawn(Call& call, const char* /*command*/, char** /*argv*/, int maxprocs,
                 MPI_Info /*info*/, int root, MPI_Comm comm, MPI_Comm* /*intercomm*/,
                 int* errcodes) {
  check_root(call, root, comm);
  const bool is_root = !call.is_refused() && call.communicator(comm)->rank == root;
  if (is_root && call.count(maxprocs, "maxprocs") && errcodes != MPI_ERRCODES_IGNORE)
    call.writes(errcodes, maxprocs, "array_of_errcodes");
}

void check_spawn_multiple(Call& call, int count, char** commands, char*** /*argv*/,
                          const int* maxprocs, const MPI_Info* infos, int root, MPI_Comm comm) {
  check_root(call, root, comm);
  if (call.is_refused() || call.communicator(comm)->rank != root || !call.count(count)) return;
  call.reads(commands, count, "array_of_commands");
  call.reads(maxprocs, count, "array_of_maxprocs");
  call.reads(infos, count, "array_of_info");
}

void check_connection(Call& call, const char* /*port*/, MPI_Info /*info*/, int root,
                      MPI_Comm comm) {
  check_root(call, root, comm);
}

}  // namespace

MPISAN_INTERCEPT(Group_size, Roles<Group, Out>);
MPISAN_INTERCEPT(Group_rank, Roles<Group, Out>);
MPISAN_INTERCEPT(Group_compare, Roles<Group, Group, Out>);
MPISAN_INTERCEPT(Group_translate_ranks, Checked<check_translation>);
MPISAN_INTERCEPT(Group_union, Roles<Group, Group, NewGroup>);
MPISAN_INTERCEPT(Group_intersection, Roles<Group, Group, NewGroup>);
MPISAN_INTERCEPT(Group_difference, Roles<Group, Group, NewGroup>);
MPISAN_INTERCEPT(Group_incl, CheckedThen<check_ranks, Roles<Any, Any, Any, NewGroup>>);
MPISAN_INTERCEPT(Group_excl, CheckedThen<check_ranks, Roles<Any, Any, Any, NewGroup>>);
MPISAN_INTERCEPT(Group_range_incl, CheckedThen<check_ranges, Roles<Any, Any, Any, NewGroup>>);
MPISAN_INTERCEPT(Group_range_excl, CheckedThen<check_ranges, Roles<Any, Any, Any, NewGroup>>);
MPISAN_INTERCEPT(Group_free, Roles<Freed<Groups>>);

MPISAN_INTERCEPT(Comm_size, Roles<LocalComm, Out>);
MPISAN_INTERCEPT(Comm_rank, Roles<LocalComm, Out>);
MPISAN_INTERCEPT(Comm_compare, Roles<LocalComm, LocalComm, Out>);
MPISAN_INTERCEPT(Comm_test_inter, Roles<LocalComm, Out>);
MPISAN_INTERCEPT(Comm_remote_size, Roles<LocalComm, Out>);
MPISAN_INTERCEPT(Comm_group, Roles<LocalComm, NewGroup>);
MPISAN_INTERCEPT(Comm_remote_group, Roles<LocalComm, NewGroup>);
MPISAN_INTERCEPT(Comm_get_info, Roles<Comm, NewInfo>);
MPISAN_INTERCEPT(Comm_set_info, Checked<set_hints>);
MPISAN_INTERCEPT(Comm_get_name, Roles<OrNull<Communicators, LocalComm>, Text, Out>);
MPISAN_INTERCEPT(Comm_set_name, Roles<Comm, Text>);

MPISAN_INTERCEPT(Comm_dup, Offspring<Roles<Comm, NewComm>>);
MPISAN_INTERCEPT(Comm_dup_with_info, Offspring<Roles<Comm, Hints, NewComm>>);
MPISAN_INTERCEPT(Comm_idup, Duplicate);
MPISAN_INTERCEPT(Comm_idup_with_info, Duplicate);
MPISAN_INTERCEPT(Comm_create, Offspring<Roles<Comm, Group, NewComm>>);
MPISAN_INTERCEPT(Comm_create_group, Gathering<Roles<Comm, Group, Any, NewComm>>);
MPISAN_INTERCEPT(Comm_create_from_group, Roles<Group, Text, Hints, Any, NewComm>);
MPISAN_INTERCEPT(Comm_split, Offspring<Roles<Comm, Color, Any, NewComm>>);
MPISAN_INTERCEPT(Comm_split_type, Offspring<Roles<Comm, Any, Any, Hints, NewComm>>);
MPISAN_INTERCEPT(Intercomm_create,
                 Gathering<CheckedThen<check_leader, Roles<Any, Any, Any, Any, Any, NewComm>>>);
MPISAN_INTERCEPT(Intercomm_create_from_groups,
                 Roles<Group, Any, Any, Any, Text, Hints, Any, NewComm>);
MPISAN_INTERCEPT(Intercomm_merge, Offspring<Roles<Comm, Any, NewComm>>);
MPISAN_INTERCEPT(Comm_free, Roles<Freed<Communicators>>);

MPISAN_INTERCEPT(Comm_get_attr, Roles<Comm, Any, PointerOut, Out>);
MPISAN_INTERCEPT(Attr_get, Roles<Comm, Any, PointerOut, Out>);
MPISAN_INTERCEPT(Comm_delete_attr, Roles<Comm, Any>);
MPISAN_INTERCEPT(Attr_delete, Roles<Comm, Any>);

MPISAN_INTERCEPT(Comm_spawn,
                 CheckedThen<check_spawn, Roles<Any, Any, Any, Any, Any, Any, NewComm, Any>>);
MPISAN_INTERCEPT(
    Comm_spawn_multiple,
    CheckedThen<check_spawn_multiple, Roles<Any, Any, Any, Any, Any, Any, Any, NewComm, Any>>);
MPISAN_INTERCEPT(Comm_get_parent, Roles<Parent>);
MPISAN_INTERCEPT(Comm_accept, CheckedThen<check_connection, Roles<Any, Any, Any, Any, NewComm>>);
MPISAN_INTERCEPT(Comm_connect, CheckedThen<check_connection, Roles<Any, Any, Any, Any, NewComm>>);
MPISAN_INTERCEPT(Comm_join, Roles<Any, NewComm>);
MPISAN_INTERCEPT(Comm_disconnect, Roles<Freed<Communicators>>);
MPISAN_INTERCEPT(Open_port, Roles<Hints, Text>);
MPISAN_INTERCEPT(Publish_name, Roles<Text, Hints, Text>);
MPISAN_INTERCEPT(Unpublish_name, Roles<Text, Hints, Text>);
MPISAN_INTERCEPT(Lookup_name, Roles<Text, Hints, Text>);

}  // namespace mpisan
