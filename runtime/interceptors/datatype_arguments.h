#pragma once

#include "runtime/call/call.h"
#include "runtime/datatypes/construction.h"

namespace mpisan {

// Checks the arguments of a datatype constructor. False if they are unfit to be mirrored.
bool check_construction(Call& call, const Construction& construction);

}  // namespace mpisan
