#pragma once

#include <string_view>

#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

// The predefined datatype for a declared number or character, or "" if there is none.
std::string_view mpi_name_of(const DeclaredType& type, Language language);

}  // namespace mpisan
