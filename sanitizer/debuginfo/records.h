#pragma once

#include <string>
#include <vector>

#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

struct NamedRecord {
  const DeclaredType* type = nullptr;
  Language language = Language::unknown;
  std::string declared_at;  // "FILE:LINE", or empty.
};

struct RecordSearch {
  bool has_debug_information = false;
  std::vector<NamedRecord> found;  // One for each compilation unit that defines it.
  std::vector<std::string_view> other_names;
};

// The structs, classes and derived types of that name in a program's file, which need not be
// loaded. `name` may have any part of its qualification, "physics::Body", or be a typedef's.
RecordSearch find_records(const std::string& path, std::string_view name);

}  // namespace mpisan
