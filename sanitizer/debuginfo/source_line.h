#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/debuginfo/die.h"

namespace mpisan {

struct SourceLine {
  std::string_view file;    // Empty if unknown.
  std::string_view folder;  // Where the compiler ran, for a relative `file`.
  int number = 0;
};

SourceLine line_of_code(const Die& unit, Address code);
SourceLine line_of_call(const Die& inlined_function);

// The statement that `line` is part of, or nothing if its file cannot be read.
std::optional<std::string> read_statement(const SourceLine& line, Language language);

// Whether the line's file has a #define, or an #include of more than MPI's Fortran header.
bool may_define_macros(const SourceLine& line);

// A statement from a file's text. Fortran comes in lower case, without its comments.
std::string statement_in(std::string_view text, int line_number, Language language);

struct MpiCall {
  std::string function;                // In lower case.
  std::vector<std::string> arguments;  // Without blanks.
};

// The call of MPI that a statement ends in, if that is its first mention of MPI.
std::optional<MpiCall> mpi_call_in(std::string_view statement, Language language);

// The names in an expression, in order.
std::vector<std::string_view> identifiers_in(std::string_view text);

bool has_identifier(std::string_view statement, std::string_view name);

}  // namespace mpisan
