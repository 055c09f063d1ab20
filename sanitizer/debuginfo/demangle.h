#pragma once

#include <string>
#include <string_view>

namespace mpisan {

// A symbol's name in its source, without parameters or return type: "Grid::exchange" for C++, and
// "solver::exchange" for a Fortran module's procedure or variable.
std::string demangle(std::string_view symbol);

}  // namespace mpisan
