// One-sided communication.

#include "runtime/operations/forms.h"
#include "runtime/windows/handle.h"

namespace mpisan {
namespace {

using namespace role;

struct Win : Any {
  static void before(Call& call, MPI_Win handle) { find_window(call, handle); }
};
using NewWindow = New<Windows>;

void no_data(Operation& /*operation*/) {}

}  // namespace

MPISAN_INTERCEPT_LARGE(Win_create, Roles<Any, Size, Any, Hints, Comm, NewWindow>);
MPISAN_INTERCEPT_LARGE(Win_allocate, Roles<Size, Any, Hints, Comm, Any, NewWindow>);
MPISAN_INTERCEPT_LARGE(Win_allocate_shared, Roles<Size, Any, Hints, Comm, Any, NewWindow>);
MPISAN_INTERCEPT(Win_create_dynamic, Roles<Hints, Comm, NewWindow>);
MPISAN_INTERCEPT(Win_free, Roles<Freed<Windows>>);
MPISAN_INTERCEPT(Win_get_group, Roles<Win, New<Groups>>);
MPISAN_INTERCEPT(Win_get_info, Roles<Win, New<Infos>>);

MPISAN_INTERCEPT_LARGE(Rput, Nonblocking<no_data>);
MPISAN_INTERCEPT_LARGE(Rget, Nonblocking<no_data>);
MPISAN_INTERCEPT_LARGE(Raccumulate, Nonblocking<no_data>);
MPISAN_INTERCEPT_LARGE(Rget_accumulate, Nonblocking<no_data>);

}  // namespace mpisan
