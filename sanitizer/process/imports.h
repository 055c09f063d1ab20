#pragma once

#include <string_view>

#include "sanitizer/base/function_ref.h"

namespace mpisan {

// Whether the user's program or one of its own libraries names a matching dynamic symbol. Slow.
bool program_uses_symbol(FunctionRef<bool(std::string_view)> matches);

}  // namespace mpisan
