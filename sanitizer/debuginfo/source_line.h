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

// The same, from a file's text. Fortran comes in lower case, without its comments.
std::string statement_in(std::string_view text, int line_number, Language language);

// The arguments of a Fortran statement that ends in a call of MPI, without blanks or keywords.
std::vector<std::string> arguments_of_mpi_call(std::string_view statement);

// The names in an expression, in order.
std::vector<std::string_view> identifiers_in(std::string_view text);

bool has_identifier(std::string_view statement, std::string_view name);

}  // namespace mpisan
