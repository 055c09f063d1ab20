#pragma once

#include <mpi.h>

#include <type_traits>

#include "runtime/call/call.h"
#include "sanitizer/base/next_symbol.h"
#include "sanitizer/shadow/shadow.h"

// MPISAN_INTERCEPT(Send, Form) defines MPI_Send and PMPI_Send with the library's own signature, or
// nothing if this library has no such function. Both names are needed, since some Fortran bindings
// call the one and some the other. A form is a type with
//
//   static int run(Call& call, Next* next, Arguments... arguments);
//
// which checks the call and forwards it by `next(arguments...)`. forms.h has the common ones.
//
// `::PMPI_Send` finds the stand-in declared in `absent` only if mpi.h has no declaration itself.
#define MPISAN_INTERCEPT(function, ...) MPISAN_INTERCEPT_WITH_PREFIX(MPI, function, __VA_ARGS__)

#define MPISAN_INTERCEPT_WITH_PREFIX(prefix, function, ...)                                   \
  namespace absent {                                                                          \
  extern Absent P##prefix##_##function;                                                       \
  }                                                                                           \
  namespace {                                                                                 \
  struct Intercepted##function {                                                              \
    using Form = __VA_ARGS__;                                                                 \
    [[maybe_unused]] static constexpr const char* profiling_name = "P" #prefix "_" #function; \
    template <class Signature>                                                                \
    static void define() {                                                                    \
      if constexpr (std::is_function_v<Signature>) {                                          \
        using Entry = ::mpisan::Interceptor<Intercepted##function, Signature>;                \
        asm(MPISAN_ALIAS(#prefix "_" #function, "%c0")                                        \
                MPISAN_ALIAS("P" #prefix "_" #function, "%c1")                                \
            :                                                                                 \
            : "X"(&Entry::template enter<false>), "X"(&Entry::template enter<true>));         \
      }                                                                                       \
    }                                                                                         \
    [[gnu::used]] static void keep() { define<decltype(::P##prefix##_##function)>(); }        \
  };                                                                                          \
  }                                                                                           \
  static_assert(true)

// The same for a function and its large-count twin.
#define MPISAN_INTERCEPT_LARGE(function, ...) \
  MPISAN_INTERCEPT(function, __VA_ARGS__);    \
  MPISAN_INTERCEPT(function##_c, __VA_ARGS__)

#define MPISAN_ALIAS(name, target) \
  ".globl " name "\n.type " name ",%%function\n.set " name "," target "\n"

namespace mpisan::absent {
struct Absent;
}
using namespace mpisan::absent;

// The linker's marks for the start of the runtime and the end of its code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start, _etext;  // NOLINT

namespace mpisan {

// Wraps a form whose function may be called before MPI_Init and after MPI_Finalize.
template <class Form>
struct AtAnyTime : Form {
  static constexpr bool works_at_any_time = true;
};

template <class Intercepted, class Signature>
class Interceptor;

template <class Intercepted, class Result, class... Arguments>
class Interceptor<Intercepted, Result(Arguments...)> {
 public:
  // Each name forwards to the next definition of the same name, which may be another tool's.
  template <bool is_profiling_name>
  static Result enter(Arguments... arguments) {
    static constinit NextSymbol<Next> next(Intercepted::profiling_name +
                                           (is_profiling_name ? 0 : 1));
    const Entry entry{MPISAN_CALLER_FRAME(), next};
    return this_thread.depth == 0 ? check(arguments..., entry) : pass(arguments..., entry);
  }

 private:
  using Next = Result(Arguments...);
  using Form = typename Intercepted::Form;

  // It comes last, so that the arguments stay in their registers.
  struct Entry {
    Frame frame;
    NextSymbol<Next>& next;
  };

  // A call from inside MPI is checked only if it comes from a callback of the program's.
  [[gnu::noinline]] static Result pass(Arguments... arguments, const Entry& entry) {
    const Range own_code{address_of(&__ehdr_start), address_of(&_etext)};
    const Site site = entry.frame.site;
    if (this_thread.calls_mpi && !own_code.contains(site.return_address) &&
        is_callback_site(site, entry.next.name())) {
      return check(arguments..., entry);
    }
    return entry.next.get()(arguments...);
  }

  [[gnu::noinline]] static Result check(Arguments... arguments, const Entry& entry) {
    const OutsideProgram outside;
    Call call(Intercepted::profiling_name + 1, entry.frame);
    Next* const next = entry.next.get();
    if constexpr (!requires { Form::works_at_any_time; }) {
      if (!call.check_phase()) return next(arguments...);
    }
    return call.finish(Form::run(call, next, arguments...));
  }
};

}  // namespace mpisan
