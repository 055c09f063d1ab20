// User-defined reduction operations.

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/callbacks/callbacks.h"
#include "sanitizer/base/text.h"
#include "sanitizer/process/module.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

using namespace role;

// The module that made the call itself: a binding, if the user's frame lies further out.
[[gnu::noinline]] const Module* direct_caller(const Call& call) {
  std::optional<Frame> frame = MPISAN_CALLER_FRAME();
  while (frame && frame->stack_pointer < call.caller().stack_limit) frame = caller_of(*frame);
  return frame ? module_at(frame->site.return_address - 1) : nullptr;
}

// Two bindings mark the new operation as their own, after which the library calls it otherwise.
Convention convention_of(const Call& call) {
  if (!call.is_through_binding()) return Convention::c;
  const Module* binding = direct_caller(call);
  const std::string_view name = binding == nullptr ? "" : base_name(binding->path);
  if (is_open_mpi) return name.find("mpifh") != name.npos ? Convention::fortran : Convention::c;
  return name.find("cxx") != name.npos ? Convention::cxx_binding : Convention::c;
}

template <Convention convention>
struct Create {
  template <class Function, class... Rest>
  static int run(Call& call, auto* next, Function* function, Rest... rest) {
    MPI_Op* op = last_of(rest...);
    New<Operators>().before(call, op);
    const int result = create_guarded_operator(
        call, reinterpret_cast<Address>(function),
        convention == Convention::c ? convention_of(call) : convention, op,
        [&](Address guard) { return next(pointer_to<Function>(guard), rest...); });
    if (result == MPI_SUCCESS) New<Operators>().after(call, op);
    return result;
  }
};

}  // namespace

MPISAN_INTERCEPT(Op_create, Create<Convention::c>);
MPISAN_INTERCEPT(Op_create_c, Create<Convention::large_count>);
// The Fortran bindings of MPICH 4.3 and later call this.
MPISAN_INTERCEPT_WITH_PREFIX(MPIX, Op_create_x, Create<Convention::extra_state>);
MPISAN_INTERCEPT(Op_free, Roles<Freed<Operators>>);
MPISAN_INTERCEPT(Op_commutative, Roles<Valid<Operators>, Out>);

}  // namespace mpisan
