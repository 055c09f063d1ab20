// Start-up and shutdown, sessions, info objects, error handlers and memory.

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/job/job.h"
#include "runtime/lifetime/lifetime.h"
#include "runtime/peers/fatal_errors.h"

namespace mpisan {
namespace {

using namespace role;
using NewInfo = New<Infos>;

struct Init {
  static int run(Call& call, auto* next, auto... arguments) {
    return initialize(call, [&] { return next(arguments...); });
  }
};

struct Finalize {
  static int run(Call& call, int (*next)()) { return finalize(call, next); }
};

// The library's own MPI_Finalize may have been put off.
struct Finalized {
  static int run(Call& /*call*/, auto* next, int* flag) {
    const int result = next(flag);
    if (result == MPI_SUCCESS && job.phase == Job::Phase::finalized) *flag = 1;
    return result;
  }
};

struct SetAttribute {
  static int run(Call& call, auto* next, MPI_Comm comm, int keyval, void* value) {
    call.communicator(comm);
    const int result = next(comm, keyval, value);
    if (result == MPI_SUCCESS && comm == MPI_COMM_SELF) note_self_attribute(keyval);
    return result;
  }
};

struct CreateHandler {
  static int run(Call& call, auto* next, MPI_Comm_errhandler_function* function,
                 MPI_Errhandler* handler) {
    return Roles<Any, Out>::run(call, next, peers::relay_for(function), handler);
  }
};

struct SetHandler {
  static int run(Call& call, auto* next, MPI_Comm comm, MPI_Errhandler handler) {
    return Roles<Comm, Errhandler>::run(call, next, comm, peers::handler_for_library(handler));
  }
};

struct HandlerOut : Out {
  static void after(Call& /*call*/, MPI_Errhandler* handler) { peers::reveal_handler(handler); }
};

#ifdef MPISAN_HAS_SESSIONS
using Session = Valid<Sessions>;

struct OpenSession {
  static int run(Call& call, auto* next, auto... arguments) {
    return open_session(
        [&] { return Roles<Hints, Any, New<Sessions>>::run(call, next, arguments...); });
  }
};

struct ClosedSession : Freed<Sessions> {
  void after(Call& call, MPI_Session* session) {
    Freed<Sessions>::after(call, session);
    --job.open_sessions;
  }
};
#endif

}  // namespace

MPISAN_INTERCEPT(Init, AtAnyTime<Init>);
MPISAN_INTERCEPT(Init_thread, AtAnyTime<Init>);
MPISAN_INTERCEPT(Finalize, Finalize);
MPISAN_INTERCEPT(Finalized, AtAnyTime<Finalized>);
MPISAN_INTERCEPT(Comm_set_attr, SetAttribute);
MPISAN_INTERCEPT(Attr_put, SetAttribute);
MPISAN_INTERCEPT(Query_thread, Roles<Out>);
MPISAN_INTERCEPT(Is_thread_main, Roles<Out>);
MPISAN_INTERCEPT(Alloc_mem, Roles<Size, Hints, PointerOut>);
MPISAN_INTERCEPT(Free_mem, Roles<Any>);

MPISAN_INTERCEPT(Info_create, AtAnyTime<Roles<NewInfo>>);
MPISAN_INTERCEPT(Info_create_env, AtAnyTime<Roles<Any, Any, NewInfo>>);
MPISAN_INTERCEPT(Info_dup, AtAnyTime<Roles<Info, NewInfo>>);
MPISAN_INTERCEPT(Info_free, AtAnyTime<Roles<Freed<Infos>>>);
MPISAN_INTERCEPT(Info_set, AtAnyTime<Roles<Info, Text, Text>>);
MPISAN_INTERCEPT(Info_delete, AtAnyTime<Roles<Info, Text>>);
MPISAN_INTERCEPT(Info_get, AtAnyTime<Roles<Info, Text, Size, Any, Out>>);
MPISAN_INTERCEPT(Info_get_string, AtAnyTime<Roles<Info, Text, Out, Any, Out>>);
MPISAN_INTERCEPT(Info_get_valuelen, AtAnyTime<Roles<Info, Text, Out, Out>>);
MPISAN_INTERCEPT(Info_get_nkeys, AtAnyTime<Roles<Info, Out>>);
MPISAN_INTERCEPT(Info_get_nthkey, AtAnyTime<Roles<Info, Size, Text>>);
MPISAN_INTERCEPT(Get_hw_resource_info, AtAnyTime<Roles<NewInfo>>);

MPISAN_INTERCEPT(Comm_create_errhandler, AtAnyTime<CreateHandler>);
MPISAN_INTERCEPT(Errhandler_create, AtAnyTime<CreateHandler>);  // Removed in MPI 3.
MPISAN_INTERCEPT(Comm_set_errhandler, SetHandler);
MPISAN_INTERCEPT(Comm_get_errhandler, Roles<Comm, HandlerOut>);
MPISAN_INTERCEPT(Comm_call_errhandler, Roles<Comm, Any>);

#ifdef MPISAN_HAS_SESSIONS
MPISAN_INTERCEPT(Session_init, AtAnyTime<OpenSession>);
MPISAN_INTERCEPT(Session_finalize, AtAnyTime<Roles<ClosedSession>>);
MPISAN_INTERCEPT(Session_get_info, Roles<Session, NewInfo>);
MPISAN_INTERCEPT(Session_get_num_psets, Roles<Session, Hints, Out>);
MPISAN_INTERCEPT(Session_get_nth_pset, Roles<Session, Hints, Size, Out, Any>);
MPISAN_INTERCEPT(Session_get_pset_info, Roles<Session, Text, NewInfo>);
MPISAN_INTERCEPT(Session_set_errhandler, Roles<Session, Errhandler>);
MPISAN_INTERCEPT(Session_get_errhandler, Roles<Session, Out>);
MPISAN_INTERCEPT(Session_call_errhandler, AtAnyTime<Roles<Any, Any>>);
MPISAN_INTERCEPT(Group_from_session_pset, Roles<Session, Text, New<Groups>>);
#endif

}  // namespace mpisan
