#include "sanitizer/kinds/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "sanitizer/base/text.h"

namespace mpisan {

Kind kind_named(std::string_view spelling) {
  std::string name = lower_case(trimmed(spelling));
  std::replace(name.begin(), name.end(), '_', '-');
  const auto* found = std::find(kind_names.begin(), kind_names.end(), name);
  if (found == kind_names.end()) {
    throw std::invalid_argument(
        fmt::format("unknown kind '{}'; did you mean '{}'?", trimmed(spelling),
                    nearest_name(name, {kind_names.begin(), kind_names.end()})));
  }
  return static_cast<Kind>(found - kind_names.begin());
}

KindSet KindSet::named(std::string_view list) {
  KindSet set;
  for (const std::string_view name : split(list, ',')) {
    if (trimmed(name) == "*" || lower_case(trimmed(name)) == "all") {
      set.bits_ = ~std::uint64_t{0};
    } else if (!trimmed(name).empty()) {
      set.bits_ |= bit_of(kind_named(name));
    }
  }
  return set;
}

}  // namespace mpisan
