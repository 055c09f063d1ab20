#pragma once

#include <mpi.h>

#include "runtime/call/forms.h"
#include "runtime/peers/agreement.h"

namespace mpisan {

// Wraps the form of a collective on its first argument, whose last is a new communicator.
template <class Form>
struct Offspring {
  static int run(Call& call, auto* next, MPI_Comm parent, auto... arguments) {
    peers::ContextId name = 0;
    const auto agree_first = [&](auto... all) {
      peers::Context* context =
          call.is_refused() ? nullptr : peers::context_of(call.communicator(parent));
      if (context != nullptr) name = context->name_offspring();
      peers::agree(call, context, peers::Synchrony::all);
      return next(all...);
    };
    const int result = Form::run(call, agree_first, parent, arguments...);
    if (result == MPI_SUCCESS) peers::adopt_communicator(*last_of(arguments...), name);
    return result;
  }
};

// The same where only some ranks of a communicator take part, or the ranks of two.
template <class Form>
struct Gathering {
  static int run(Call& call, auto* next, auto... arguments) {
    const int result = Form::run(call, next, arguments...);
    if (result != MPI_SUCCESS || !peers::channel::is_open) return result;
    const MPI_Comm comm = *last_of(arguments...);
    if (comm != MPI_COMM_NULL) peers::adopt_communicator(comm, peers::Context::agree_on_name(comm));
    return result;
  }
};

}  // namespace mpisan
