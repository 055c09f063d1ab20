#pragma once

#include <exception>
#include <string>

#include "sanitizer/report/record.h"

namespace mpisan {

inline Record overflow_record(int rank = 0) {
  return {.kind = Kind::buffer_overflow,
          .rank = rank,
          .headline = "MPI_Send reads 28 bytes past the end of 'outbox'",
          .stack = {{"exchange", "/src/particles.f90", 42, "/lib/libsolver.so", 0x11a9},
                    {"main", "/src/driver.f90", 9, "/bin/app", 0x1300}},
          .notes = {{"buffer", "'outbox', 224 bytes"},
                    {"first bad", "element 8 of 8"},
                    {"", "memory    u---\ndatatype  d---\n"},
                    {"fix", "pad it,\nor resize it"}}};
}

// The message of what `action` throws.
template <class Action>
std::string complaint_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace mpisan
