#pragma once

#include "sanitizer/base/address.h"

namespace mpisan {

// Whether Loans::keep() holds any of these bytes, and they have not been freed or left their scope.
// For a transfer that may be partial, their loss is only a warning: its holder must ask this.
bool is_still_kept(Range bytes);

}  // namespace mpisan
