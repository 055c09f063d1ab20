#include "sanitizer/report/record.h"

#include <fmt/core.h>

#include "sanitizer/base/text.h"

namespace mpisan {

std::string short_location(const CodePlace& place) {
  if (place.file.empty()) {
    return fmt::format("({}+{:#x})", base_name(place.module), place.module_offset);
  }
  return fmt::format("{}:{}", base_name(place.file), place.line);
}

std::string summary_place(const Record& record) {
  if (record.stack.empty()) return "(unknown location)";
  return fmt::format("{} in {}", short_location(record.stack[0]), record.stack[0].function);
}

std::string full_location(const Record& record) {
  if (record.stack.empty()) return "";
  const CodePlace& place = record.stack[0];
  if (place.file.empty()) return fmt::format("{}+{:#x}", place.module, place.module_offset);
  return fmt::format("{}:{}", place.file, place.line);
}

std::string identity(std::string_view kind, std::string_view severity, std::string_view location) {
  return fmt::format("{} {} {}", kind, severity, location);
}

std::string identity(const Record& record) {
  return identity(name_of(record.kind), severity_name(record), full_location(record));
}

}  // namespace mpisan
