#pragma once

#include <string>

namespace mpisan {

// What `mpisan layout` prints: a struct's or derived type's layout in the program's file, and the
// code that builds its datatype, in `language` ("c" or "fortran") or else in the type's own.
// Throws std::runtime_error if there is no such type.
std::string layout_of(const std::string& program, const std::string& type,
                      const std::string& language);

}  // namespace mpisan
