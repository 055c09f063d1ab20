#pragma once

#include <string>

namespace mpisan {

// `mpisan doctor`: says what can be checked here, or in the program if one is named, and tries each
// mode on a planted bug. Returns 1 if no mode works, or if one that should work does not.
int doctor(const std::string& program_name);

}  // namespace mpisan
