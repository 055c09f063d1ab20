#pragma once

#include <string>
#include <vector>

#include "sanitizer/report/finding.h"

namespace mpisan {

struct CodePlace {
  std::string function;
  std::string file;  // Empty without debug information.
  int line = 0;
  std::string module{};
  Offset module_offset = 0;
};

struct RecordNote {
  std::string label;  // Empty for a picture.
  std::string text;
  Drawing drawing{};
};

// A finding with its addresses turned into lines: it means the same outside the process.
struct Record {
  Kind kind = Kind::buffer_overflow;
  bool is_error = true;
  int rank = -1;  // Unknown before MPI_Init.
  std::string headline;
  std::vector<CodePlace> stack{};  // The user's frames, innermost first.
  std::vector<RecordNote> notes{};
};

// "particles.f90:42", or "(app+0x11a9)" without debug information.
std::string short_location(const CodePlace& place);

// "particles.f90:42 in exchange": how a report ends.
std::string summary_place(const Record& record);

// Where it happened, with the whole path. Findings of one kind at one location are the same one.
std::string full_location(const Record& record);

inline std::string_view severity_name(const Record& record) {
  return record.is_error ? "error" : "warning";
}

// Equal for the same finding on any rank.
std::string identity(std::string_view kind, std::string_view severity, std::string_view location);
std::string identity(const Record& record);

}  // namespace mpisan
