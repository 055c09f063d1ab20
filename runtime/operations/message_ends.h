#pragma once

#include "runtime/operations/operation.h"

namespace mpisan {

// Tells the race check with whom a blocking operation has made its contacts. A synchronous send
// carries order backwards too, so it stays a contact with anyone, as does a wildcard receive.
void note_message_ends(const Operation& operation);

}  // namespace mpisan
