#pragma once

#include <string_view>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/process/module.h"

namespace mpisan {

// Whether the user's program or one of its own libraries names a matching dynamic symbol. Slow.
bool program_uses_symbol(FunctionRef<bool(std::string_view)> matches);

// Whether the loader has resolved this symbol for the module, which cannot otherwise call another
// module's definition of it. True if its file cannot be read. Slow.
bool has_relocation_for(const Module& module, std::string_view symbol);

// A fibre's stack may be a local array, and then the order of frames says nothing of which are
// live.
bool program_has_fibres();

}  // namespace mpisan
