#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sanitizer/report/record.h"

// The lines of a findings file: one JSON object for each record.
namespace mpisan {

inline constexpr int findings_version = 1;
inline constexpr std::string_view findings_extension = ".jsonl";

using Json = nlohmann::ordered_json;

Json json_of(const Record& record);
// Bytes that are not UTF-8 become U+FFFD. Without an indent it is one line.
std::string json_text(const Json& json, int indent = -1);
std::string to_json_line(const Record& record);

struct NewerFindingsFormat : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws NewerFindingsFormat, or std::invalid_argument for anything that is no record.
Record from_json_line(std::string_view line);

struct RecordKey {
  std::string identity;
  int rank = -1;
};

// Reads only the start of the line, since most lines of a large job repeat another rank's.
// Throws as from_json_line() does.
RecordKey key_of_json_line(std::string_view line);

}  // namespace mpisan
