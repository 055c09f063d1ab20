#pragma once

#include <array>

#include "runtime/callbacks/callback.h"

namespace mpisan {

// What the library passes. Open MPI's C++ and Java bindings add up to three words of their own.
struct CallbackArguments {
  Address invec;
  Address inoutvec;
  Address length;
  Address datatype;
  std::array<Address, 3> more;
};

// One run of a callback, and the checks around it.
void run_guarded(Callback& callback, const CallbackArguments& arguments);

}  // namespace mpisan
