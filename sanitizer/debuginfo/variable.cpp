#include "sanitizer/debuginfo/variable.h"

namespace mpisan {

std::optional<Variable> find_variable(Address, std::optional<Range>, const Frame&) {
  return std::nullopt;
}

std::string designator(const Variable& variable, Address) { return variable.name; }

}  // namespace mpisan
