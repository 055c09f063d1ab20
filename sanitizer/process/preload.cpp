#include "sanitizer/process/preload.h"

#include <algorithm>
#include <cstdlib>

#include "sanitizer/base/text.h"

namespace mpisan {

void stop_preloading_children() {
  const char* added = std::getenv(preloaded_variable);
  const char* preloaded = std::getenv("LD_PRELOAD");
  if (added == nullptr || preloaded == nullptr) return;
  const std::vector<std::string_view> ours = split(added, ':');
  std::string others;
  for (const std::string_view library : split(preloaded, ':')) {
    if (std::find(ours.begin(), ours.end(), library) != ours.end()) continue;
    others.append(others.empty() ? "" : ":").append(library);
  }
  setenv("LD_PRELOAD", others.c_str(), 1);
}

}  // namespace mpisan
