#pragma once

#include <mpi.h>

#include "runtime/call/call.h"

// The forms of interceptors that move no data. operations/forms.h has those that do.
namespace mpisan {

// Calls `function` with a leading argument and as many of the rest as it takes.
template <auto function>
struct Prefix;
template <class Result, class Lead, class... Taken, Result (*function)(Lead&, Taken...)>
struct Prefix<function> {
  template <class... Rest>
  static Result apply(Lead& lead, Taken... taken, Rest... /*rest*/) {
    return function(lead, taken...);
  }
};

template <class... Arguments>
auto last_of(Arguments... arguments) {
  return (static_cast<void>(0), ..., [&] { return arguments; }());
}

// `check(call, arguments...)` looks at the leading arguments, and the call is forwarded.
template <auto check>
struct Checked {
  template <class Next, class... Arguments>
  static int run(Call& call, Next next, Arguments... arguments) {
    Prefix<check>::apply(call, arguments...);
    return next(arguments...);
  }
};

// Roles<role::Comm, role::Out> names what each argument is, in order. A role checks its argument
// `before` the call, and may note the result `after` its success.
template <class... Role>
struct Roles {
  template <class Next, class... Arguments>
  static int run(Call& call, Next next, Arguments... arguments) {
    return [&](Role... roles) {
      (roles.before(call, arguments), ...);
      const int result = next(arguments...);
      if (result == MPI_SUCCESS) (roles.after(call, arguments), ...);
      return result;
    }(Role{}...);
  }
};

// `check` first, then `Form`.
template <auto check, class Form>
struct CheckedThen {
  template <class Next, class... Arguments>
  static int run(Call& call, Next next, Arguments... arguments) {
    Prefix<check>::apply(call, arguments...);
    return Form::run(call, next, arguments...);
  }
};

namespace role {

struct Any {
  void before(Call& /*call*/, auto /*argument*/) {}
  void after(Call& /*call*/, auto /*argument*/) {}
};

// One result.
struct Out : Any {
  void before(Call& call, auto* result) { call.writes(result, 1, "result"); }
};

// An address or an attribute's value, which is written through a `void*`.
struct PointerOut : Any {
  void before(Call& call, void* result) { call.writes(static_cast<void**>(result), 1, "result"); }
};

// A datatype that the library already had.
struct DatatypeOut : Out {
  void after(Call& call, const MPI_Datatype* handle) { adopt_datatype(*handle, call.origin()); }
};

// A string that the library reads or writes. Only its first byte is checked: programs pass buffers
// that are shorter than the longest possible.
struct Text : Any {
  void before(Call& call, const char* text) { call.reads(text, 1, "string"); }
};

struct Size : Any {
  void before(Call& call, Count size) { call.count(size, "size"); }
};

struct StatusIn : Any {
  void before(Call& call, const MPI_Status* status) {
    if (status == MPI_STATUS_IGNORE) {
      call.object(other_objection("is given MPI_STATUS_IGNORE, but needs a real status"));
    } else {
      call.reads(status, 1, "status");
    }
  }
};

struct Comm : Any {
  void before(Call& call, MPI_Comm comm) { call.communicator(comm); }
};

// In a call that only asks about it.
struct LocalComm : Any {
  void before(Call& call, MPI_Comm comm) { call.local_communicator(comm); }
};

struct File : Any {
  void before(Call& call, MPI_File file) { call.file(file); }
};

struct Datatype : Any {
  void before(Call& call, MPI_Datatype datatype) { call.datatype(datatype); }
};

// Error handlers are counted references that Fortran makes unseen, so only null is known wrong.
struct Errhandler : Any {
  void before(Call& call, MPI_Errhandler handler) {
    if (handler == MPI_ERRHANDLER_NULL)
      call.object(null_handle("error handler", "MPI_ERRHANDLER_NULL"));
  }
};

template <class Class>
struct Valid : Any {
  void before(Call& call, typename Class::Handle handle) { call.handle<Class>(handle); }
};
using Group = Valid<Groups>;
using Info = Valid<Infos>;

// Where the null handle is allowed.
template <class Class, class Role>
struct OrNull : Any {
  void before(Call& call, typename Class::Handle handle) {
    if (handle != Class::null()) Role().before(call, handle);
  }
};
using Hints = OrNull<Infos, Info>;

template <class Class>
struct New : Any {
  using Handle = typename Class::Handle;

  void before(Call& call, Handle* handle) { call.writes(handle, 1, "new handle"); }
  void after(Call& call, Handle* handle) {
    if (*handle == Class::null() || Class::is_permanent(*handle)) return;
    if constexpr (Class::is_shared) {
      Class::table.share(*handle, call.origin(), [&] { return Class::describe(*handle); });
    } else {
      Class::table.add(*handle, call.origin(), Class::describe(*handle));
    }
  }
};

template <class Class>
class Freed {
 public:
  using Handle = typename Class::Handle;

  void before(Call& call, Handle* handle) {
    if (!call.writes(handle, 1, Class::noun) || Class::is_permanent(*handle)) return;
    if constexpr (std::is_same_v<Class, Files>) call.file(*handle);
    if constexpr (std::is_same_v<Class, Communicators>) {
      if (call.communicator(*handle) == nullptr) return;
      if (*handle == MPI_COMM_WORLD || *handle == MPI_COMM_SELF)
        call.object(predefined_handle_freed(Class::noun));
    }
    entry_ = call.handle<Class>(*handle);
    if (entry_ != nullptr) generation_ = entry_->generation;
  }

  void after(Call& call, Handle* /*handle*/) {
    if (entry_ != nullptr) Class::table.release(*entry_, call.origin(), generation_);
  }

 private:
  typename Class::Table::Entry* entry_ = nullptr;
  std::uint32_t generation_ = 0;
};

}  // namespace role
}  // namespace mpisan
