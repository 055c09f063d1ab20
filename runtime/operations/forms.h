#pragma once

#include <mpi.h>

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/operations/lifecycle.h"

// The forms of interceptors that move data. `describe(operation, arguments...)` takes the
// arguments that all forms of a call share; each form deals with the status or request after them.
namespace mpisan {

template <auto describe>
struct Blocking {
  template <class Next, class... Arguments>
  [[gnu::always_inline]] static int run(Call& call, Next* next, Arguments... arguments) {
    Operation operation(call);
    Prefix<describe>::apply(operation, arguments...);
    const auto last = last_of(arguments...);
    const auto forward = [=](MPI_Status* status) {
      return next(with_status(arguments, status)...);
    };
    if constexpr (std::is_same_v<decltype(last), MPI_Status* const>) {
      return run_blocking(operation, &last, forward);
    } else {
      return run_blocking(operation, nullptr, forward);
    }
  }

 private:
  static auto with_status(auto argument, MPI_Status* /*status*/) { return argument; }
  static MPI_Status* with_status(MPI_Status* /*given*/, MPI_Status* status) { return status; }
};

template <auto describe>
struct Nonblocking {
  template <class Next, class... Arguments>
  [[gnu::always_inline]] static int run(Call& call, Next* next, Arguments... arguments) {
    Operation operation(call);
    Prefix<describe>::apply(operation, arguments...);
    return run_nonblocking(operation, last_of(arguments...), [=] { return next(arguments...); });
  }
};

template <auto describe>
struct Persistent {
  template <class Next, class... Arguments>
  [[gnu::always_inline]] static int run(Call& call, Next* next, Arguments... arguments) {
    Operation operation(call);
    Prefix<describe>::apply(operation, arguments...);
    return run_persistent(operation, last_of(arguments...), [=] { return next(arguments...); });
  }
};

// All forms of a call that the library has: MPI_Send, MPI_Isend, MPI_Send_init and their `_c`
// twins.
#define MPISAN_INTERCEPT_OPERATION(blocking, nonblocking, describe) \
  MPISAN_INTERCEPT_LARGE(blocking, Blocking<describe>);             \
  MPISAN_INTERCEPT_LARGE(nonblocking, Nonblocking<describe>);       \
  MPISAN_INTERCEPT_LARGE(blocking##_init, Persistent<describe>)

}  // namespace mpisan
