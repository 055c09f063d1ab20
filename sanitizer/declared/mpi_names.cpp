#include "sanitizer/declared/mpi_names.h"

#include <array>

namespace mpisan {
namespace {

using enum DeclaredType::Kind;

struct Row {
  DeclaredType::Kind kind;
  Offset size;
  std::string_view c;
  std::string_view fortran;
};

constexpr std::array by_representation{
    Row{signed_integer, 2, "MPI_SHORT", "MPI_INTEGER2"},
    Row{signed_integer, 4, "MPI_INT", "MPI_INTEGER"},
    Row{signed_integer, 8, "MPI_LONG", "MPI_INTEGER8"},
    Row{unsigned_integer, 2, "MPI_UNSIGNED_SHORT", ""},
    Row{unsigned_integer, 4, "MPI_UNSIGNED", ""},
    Row{unsigned_integer, 8, "MPI_UNSIGNED_LONG", ""},
    Row{floating, 4, "MPI_FLOAT", "MPI_REAL"},
    Row{floating, 8, "MPI_DOUBLE", "MPI_DOUBLE_PRECISION"},
    Row{floating, 16, "MPI_LONG_DOUBLE", "MPI_REAL16"},
    Row{complex, 8, "MPI_C_FLOAT_COMPLEX", "MPI_COMPLEX"},
    Row{complex, 16, "MPI_C_DOUBLE_COMPLEX", "MPI_DOUBLE_COMPLEX"},
    Row{complex, 32, "MPI_C_LONG_DOUBLE_COMPLEX", "MPI_COMPLEX32"},
    Row{logical, 1, "MPI_C_BOOL", "MPI_C_BOOL"},
    Row{logical, 4, "", "MPI_LOGICAL"},
};

// Where the standard has a name for this very type. GCC and Clang spell some differently.
constexpr std::array<std::pair<std::string_view, std::string_view>, 20> by_name{{
    {"long long", "MPI_LONG_LONG"},
    {"long long int", "MPI_LONG_LONG"},
    {"unsigned long long", "MPI_UNSIGNED_LONG_LONG"},
    {"long long unsigned int", "MPI_UNSIGNED_LONG_LONG"},
    {"signed char", "MPI_SIGNED_CHAR"},
    {"unsigned char", "MPI_UNSIGNED_CHAR"},
    {"wchar_t", "MPI_WCHAR"},
    {"int8_t", "MPI_INT8_T"},
    {"int16_t", "MPI_INT16_T"},
    {"int32_t", "MPI_INT32_T"},
    {"int64_t", "MPI_INT64_T"},
    {"uint8_t", "MPI_UINT8_T"},
    {"uint16_t", "MPI_UINT16_T"},
    {"uint32_t", "MPI_UINT32_T"},
    {"uint64_t", "MPI_UINT64_T"},
    {"MPI_Aint", "MPI_AINT"},
    {"MPI_Count", "MPI_COUNT"},
    {"MPI_Offset", "MPI_OFFSET"},
    {"integer(1)", "MPI_INTEGER1"},
    {"real(10)", "MPI_LONG_DOUBLE"},
}};

}  // namespace

std::string_view mpi_name_of(const DeclaredType& type, Language language) {
  const bool is_fortran = language == Language::fortran;
  for (const auto& [declared, predefined] : by_name)
    if (declared == type.name) return predefined;
  if (type.kind == character) return is_fortran ? "MPI_CHARACTER" : "MPI_CHAR";
  for (const Row& row : by_representation)
    if (row.kind == type.kind && row.size == type.size) return is_fortran ? row.fortran : row.c;
  return "";
}

}  // namespace mpisan
