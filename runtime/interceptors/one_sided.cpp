// One-sided communication.

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/windows/access.h"
#include "runtime/windows/handle.h"
#include "runtime/windows/life.h"
#include "runtime/windows/synchronization.h"

namespace mpisan {
namespace {

using namespace role;
using Type = MPI_Datatype;

// Windows.

struct Win : Any {
  static void before(Call& call, MPI_Win handle) { find_window(call, handle); }
};

struct Create {
  static int run(Call& call, auto* next, void* base, MPI_Aint size, auto unit, MPI_Info info,
                 MPI_Comm comm, MPI_Win* win) {
    return create_window(call, {Flavor::created, base, size, unit, info, comm, win},
                         [&] { return next(base, size, unit, info, comm, win); });
  }
  static int run(Call& call, auto* next, MPI_Info info, MPI_Comm comm, MPI_Win* win) {
    return create_window(call, {Flavor::dynamic, nullptr, 0, 1, info, comm, win},
                         [&] { return next(info, comm, win); });
  }
};

template <Flavor flavor>
struct Allocate {
  static int run(Call& call, auto* next, MPI_Aint size, auto unit, MPI_Info info, MPI_Comm comm,
                 void* baseptr, MPI_Win* win) {
    return create_window(call, {flavor, baseptr, size, unit, info, comm, win},
                         [&] { return next(size, unit, info, comm, baseptr, win); });
  }
};

struct Free {
  static int run(Call& call, auto* next, MPI_Win* win) {
    return free_window(call, win, [&] { return next(win); });
  }
};

void check_queried_rank(Call& call, MPI_Win handle, int rank) {
  if (const Window* window = find_window(call, handle)) check_rank(call, *window, rank, "rank");
}

// Synchronisation.

template <auto act>
int run_on_window(Call& call, MPI_Win handle, auto* next, auto... arguments) {
  Window* window = find_window(call, handle);
  const auto forward = [&] { return next(arguments...); };
  if (window == nullptr) return forward();
  call.check_thread();
  WindowCall on_window{call, *window, forward};
  return Prefix<act>::apply(on_window, arguments...);
}

template <auto act>
struct WindowLast {
  static int run(Call& call, auto* next, auto... arguments) {
    return run_on_window<act>(call, last_of(arguments...), next, arguments...);
  }
};

template <auto act>
struct WindowFirst {
  static int run(Call& call, auto* next, MPI_Win handle, auto... arguments) {
    return run_on_window<act>(call, handle, next, handle, arguments...);
  }
};

// Operations. Each description takes the arguments that its plain and request forms share.

constexpr BufferArgument::Names origin_names{"origin_addr", "origin_count", "origin_datatype"};
constexpr BufferArgument::Names result_names{"result_addr", "result_count", "result_datatype"};
constexpr BufferArgument::Names compare_names{"compare_addr", "count", "datatype"};

struct Issuer {
  Call& call;
  std::optional<MPI_Request*> request;
  Forward forward;

  int operator()(const RemoteAccess& access) const {
    return request ? run_requested_access(call, access, *request, forward)
                   : run_remote_access(call, access, forward);
  }
};

int put(Issuer& issue, const void* address, Count count, Type type, int rank, MPI_Aint disp,
        Count target_count, Type target_type, MPI_Win win) {
  const BufferArgument origin{address, count, type, origin_names};
  return issue({win, rank, disp, target_count, target_type, &origin});
}

int get(Issuer& issue, void* address, Count count, Type type, int rank, MPI_Aint disp,
        Count target_count, Type target_type, MPI_Win win) {
  const BufferArgument origin{address, count, type, origin_names};
  return issue({win, rank, disp, target_count, target_type, nullptr, &origin});
}

int accumulate(Issuer& issue, const void* address, Count count, Type type, int rank, MPI_Aint disp,
               Count target_count, Type target_type, MPI_Op op, MPI_Win win) {
  const BufferArgument origin{address, count, type, origin_names};
  return issue({win, rank, disp, target_count, target_type, &origin, nullptr, nullptr, op});
}

int get_accumulate(Issuer& issue, const void* address, Count count, Type type, void* result_address,
                   Count result_count, Type result_type, int rank, MPI_Aint disp,
                   Count target_count, Type target_type, MPI_Op op, MPI_Win win) {
  const BufferArgument origin{address, count, type, origin_names};
  const BufferArgument result{result_address, result_count, result_type, result_names};
  return issue({win, rank, disp, target_count, target_type, &origin, &result, nullptr, op});
}

int fetch_and_op(Issuer& issue, const void* address, void* result_address, Type type, int rank,
                 MPI_Aint disp, MPI_Op op, MPI_Win win) {
  return get_accumulate(issue, address, 1, type, result_address, 1, type, rank, disp, 1, type, op,
                        win);
}

int compare_and_swap(Issuer& issue, const void* address, const void* compare_address,
                     void* result_address, Type type, int rank, MPI_Aint disp, MPI_Win win) {
  const BufferArgument origin{address, 1, type, origin_names};
  const BufferArgument compare{compare_address, 1, type, compare_names};
  const BufferArgument result{result_address, 1, type, result_names};
  return issue({win, rank, disp, 1, type, &origin, &result, &compare});
}

template <auto describe>
struct Remote {
  static int run(Call& call, auto* next, auto... arguments) {
    const auto forward = [=] { return next(arguments...); };
    Issuer issue{call, std::nullopt, forward};
    if constexpr (std::is_same_v<decltype(last_of(arguments...)), MPI_Request*>)
      issue.request = last_of(arguments...);
    return Prefix<describe>::apply(issue, arguments...);
  }
};

}  // namespace

MPISAN_INTERCEPT_LARGE(Win_create, Create);
MPISAN_INTERCEPT_LARGE(Win_allocate, Allocate<Flavor::allocated>);
MPISAN_INTERCEPT_LARGE(Win_allocate_shared, Allocate<Flavor::shared>);
MPISAN_INTERCEPT(Win_create_dynamic, Create);
MPISAN_INTERCEPT(Win_attach, WindowFirst<attach>);
MPISAN_INTERCEPT(Win_detach, WindowFirst<detach>);
MPISAN_INTERCEPT(Win_free, Free);

MPISAN_INTERCEPT_LARGE(Win_shared_query,
                       CheckedThen<check_queried_rank, Roles<Any, Any, Out, Out, PointerOut>>);
MPISAN_INTERCEPT(Win_get_group, Roles<Win, New<Groups>>);
MPISAN_INTERCEPT(Win_set_info, Roles<Win, Hints>);
MPISAN_INTERCEPT(Win_get_info, Roles<Win, New<Infos>>);
MPISAN_INTERCEPT(Win_set_name, Roles<Win, Text>);
MPISAN_INTERCEPT(Win_get_name, Roles<OrNull<Windows, Win>, Text, Out>);
MPISAN_INTERCEPT(Win_set_attr, Roles<Win, Any, Any>);
MPISAN_INTERCEPT(Win_get_attr, Roles<Win, Any, Any, Out>);
MPISAN_INTERCEPT(Win_delete_attr, Roles<Win, Any>);
MPISAN_INTERCEPT(Win_set_errhandler, Roles<Win, Errhandler>);
MPISAN_INTERCEPT(Win_get_errhandler, Roles<Win, Out>);
MPISAN_INTERCEPT(Win_call_errhandler, Roles<Win, Any>);

MPISAN_INTERCEPT(Win_fence, WindowLast<active_target::fence>);
MPISAN_INTERCEPT(Win_post, WindowLast<active_target::post>);
MPISAN_INTERCEPT(Win_start, WindowLast<active_target::start>);
MPISAN_INTERCEPT(Win_complete, WindowLast<active_target::complete>);
MPISAN_INTERCEPT(Win_wait, WindowLast<active_target::wait>);
MPISAN_INTERCEPT(Win_test, WindowFirst<active_target::test>);

MPISAN_INTERCEPT(Win_lock, WindowLast<passive_target::lock>);
MPISAN_INTERCEPT(Win_unlock, WindowLast<passive_target::unlock>);
MPISAN_INTERCEPT(Win_lock_all, WindowLast<passive_target::lock_all>);
MPISAN_INTERCEPT(Win_unlock_all, WindowLast<passive_target::unlock_all>);
MPISAN_INTERCEPT(Win_flush, WindowLast<passive_target::flush>);
MPISAN_INTERCEPT(Win_flush_all, WindowLast<passive_target::flush_all>);
MPISAN_INTERCEPT(Win_flush_local, WindowLast<passive_target::flush_local>);
MPISAN_INTERCEPT(Win_flush_local_all, WindowLast<passive_target::flush_local_all>);
MPISAN_INTERCEPT(Win_sync, WindowLast<passive_target::sync_memory>);

MPISAN_INTERCEPT_LARGE(Put, Remote<put>);
MPISAN_INTERCEPT_LARGE(Rput, Remote<put>);
MPISAN_INTERCEPT_LARGE(Get, Remote<get>);
MPISAN_INTERCEPT_LARGE(Rget, Remote<get>);
MPISAN_INTERCEPT_LARGE(Accumulate, Remote<accumulate>);
MPISAN_INTERCEPT_LARGE(Raccumulate, Remote<accumulate>);
MPISAN_INTERCEPT_LARGE(Get_accumulate, Remote<get_accumulate>);
MPISAN_INTERCEPT_LARGE(Rget_accumulate, Remote<get_accumulate>);
MPISAN_INTERCEPT(Fetch_and_op, Remote<fetch_and_op>);
MPISAN_INTERCEPT(Compare_and_swap, Remote<compare_and_swap>);

}  // namespace mpisan
