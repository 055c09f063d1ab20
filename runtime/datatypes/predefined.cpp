#include "runtime/datatypes/predefined.h"

#include <array>
#include <string>

#include "runtime/datatypes/mirror.h"
#include "sanitizer/extent/review.h"
#include "sanitizer/typemap/build.h"

namespace mpisan {
namespace {

struct Basic {
  MPI_Datatype handle;
  std::string_view name;
  Representation representation;
  OperandClass operands;
};

struct Pair {
  MPI_Datatype handle;
  std::string_view name;
  MPI_Datatype value;
  MPI_Datatype index;
};

#define MPISAN_NAMED(handle) handle, #handle

// Sizes come from the library, since Fortran's depend on how it was built.
const auto& basic_types() {
  static const auto types = std::to_array<Basic>({
      {MPISAN_NAMED(MPI_BYTE), Representation::bytes, OperandClass::byte},
      {MPISAN_NAMED(MPI_PACKED), Representation::bytes, OperandClass::none},
      // The standard has no arithmetic on MPI_CHAR, but both libraries do, and programs use it.
      {MPISAN_NAMED(MPI_CHAR), Representation::character, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_WCHAR), Representation::character, OperandClass::unknown},
      {MPISAN_NAMED(MPI_CHARACTER), Representation::character, OperandClass::unknown},
      {MPISAN_NAMED(MPI_SIGNED_CHAR), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_SHORT), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_INT), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_LONG), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_LONG_LONG), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_INT8_T), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_INT16_T), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_INT32_T), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_INT64_T), Representation::signed_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UNSIGNED_CHAR), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UNSIGNED_SHORT), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UNSIGNED), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UNSIGNED_LONG), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UNSIGNED_LONG_LONG), Representation::unsigned_integer,
       OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UINT8_T), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UINT16_T), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UINT32_T), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_UINT64_T), Representation::unsigned_integer, OperandClass::c_integer},
      {MPISAN_NAMED(MPI_AINT), Representation::signed_integer, OperandClass::multi_language},
      {MPISAN_NAMED(MPI_OFFSET), Representation::signed_integer, OperandClass::multi_language},
      {MPISAN_NAMED(MPI_COUNT), Representation::signed_integer, OperandClass::multi_language},
      {MPISAN_NAMED(MPI_INTEGER), Representation::signed_integer, OperandClass::fortran_integer},
#ifdef MPI_INTEGER1
      {MPISAN_NAMED(MPI_INTEGER1), Representation::signed_integer, OperandClass::fortran_integer},
#endif
#ifdef MPI_INTEGER2
      {MPISAN_NAMED(MPI_INTEGER2), Representation::signed_integer, OperandClass::fortran_integer},
#endif
#ifdef MPI_INTEGER4
      {MPISAN_NAMED(MPI_INTEGER4), Representation::signed_integer, OperandClass::fortran_integer},
#endif
#ifdef MPI_INTEGER8
      {MPISAN_NAMED(MPI_INTEGER8), Representation::signed_integer, OperandClass::fortran_integer},
#endif
#ifdef MPI_INTEGER16
      {MPISAN_NAMED(MPI_INTEGER16), Representation::signed_integer, OperandClass::fortran_integer},
#endif
      {MPISAN_NAMED(MPI_FLOAT), Representation::floating, OperandClass::floating},
      {MPISAN_NAMED(MPI_DOUBLE), Representation::floating, OperandClass::floating},
      {MPISAN_NAMED(MPI_LONG_DOUBLE), Representation::floating, OperandClass::floating},
      {MPISAN_NAMED(MPI_REAL), Representation::floating, OperandClass::floating},
      {MPISAN_NAMED(MPI_DOUBLE_PRECISION), Representation::floating, OperandClass::floating},
#ifdef MPI_REAL2
      {MPISAN_NAMED(MPI_REAL2), Representation::floating, OperandClass::floating},
#endif
#ifdef MPI_REAL4
      {MPISAN_NAMED(MPI_REAL4), Representation::floating, OperandClass::floating},
#endif
#ifdef MPI_REAL8
      {MPISAN_NAMED(MPI_REAL8), Representation::floating, OperandClass::floating},
#endif
#ifdef MPI_REAL16
      {MPISAN_NAMED(MPI_REAL16), Representation::floating, OperandClass::floating},
#endif
#ifdef MPIX_C_FLOAT16
      {MPISAN_NAMED(MPIX_C_FLOAT16), Representation::floating, OperandClass::floating},
#endif
      {MPISAN_NAMED(MPI_C_FLOAT_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_C_DOUBLE_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_C_LONG_DOUBLE_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_CXX_FLOAT_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_CXX_DOUBLE_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_CXX_LONG_DOUBLE_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_COMPLEX), Representation::complex, OperandClass::complex},
      {MPISAN_NAMED(MPI_DOUBLE_COMPLEX), Representation::complex, OperandClass::complex},
#ifdef MPI_COMPLEX4
      {MPISAN_NAMED(MPI_COMPLEX4), Representation::complex, OperandClass::complex},
#endif
#ifdef MPI_COMPLEX8
      {MPISAN_NAMED(MPI_COMPLEX8), Representation::complex, OperandClass::complex},
#endif
#ifdef MPI_COMPLEX16
      {MPISAN_NAMED(MPI_COMPLEX16), Representation::complex, OperandClass::complex},
#endif
#ifdef MPI_COMPLEX32
      {MPISAN_NAMED(MPI_COMPLEX32), Representation::complex, OperandClass::complex},
#endif
      {MPISAN_NAMED(MPI_C_BOOL), Representation::logical, OperandClass::logical},
      {MPISAN_NAMED(MPI_CXX_BOOL), Representation::logical, OperandClass::logical},
      {MPISAN_NAMED(MPI_LOGICAL), Representation::logical, OperandClass::logical},
#ifdef MPI_LOGICAL1
      {MPISAN_NAMED(MPI_LOGICAL1), Representation::logical, OperandClass::logical},
#endif
#ifdef MPI_LOGICAL2
      {MPISAN_NAMED(MPI_LOGICAL2), Representation::logical, OperandClass::logical},
#endif
#ifdef MPI_LOGICAL4
      {MPISAN_NAMED(MPI_LOGICAL4), Representation::logical, OperandClass::logical},
#endif
#ifdef MPI_LOGICAL8
      {MPISAN_NAMED(MPI_LOGICAL8), Representation::logical, OperandClass::logical},
#endif
#ifdef MPI_LOGICAL16
      {MPISAN_NAMED(MPI_LOGICAL16), Representation::logical, OperandClass::logical},
#endif
  });
  return types;
}

const auto& pair_types() {
  static const auto types = std::to_array<Pair>({
      {MPISAN_NAMED(MPI_FLOAT_INT), MPI_FLOAT, MPI_INT},
      {MPISAN_NAMED(MPI_DOUBLE_INT), MPI_DOUBLE, MPI_INT},
      {MPISAN_NAMED(MPI_LONG_DOUBLE_INT), MPI_LONG_DOUBLE, MPI_INT},
      {MPISAN_NAMED(MPI_SHORT_INT), MPI_SHORT, MPI_INT},
      {MPISAN_NAMED(MPI_2INT), MPI_INT, MPI_INT},
      {MPISAN_NAMED(MPI_LONG_INT), MPI_LONG, MPI_INT},
      {MPISAN_NAMED(MPI_2INTEGER), MPI_INTEGER, MPI_INTEGER},
      {MPISAN_NAMED(MPI_2REAL), MPI_REAL, MPI_REAL},
      {MPISAN_NAMED(MPI_2DOUBLE_PRECISION), MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION},
#ifdef MPI_2COMPLEX
      {MPISAN_NAMED(MPI_2COMPLEX), MPI_COMPLEX, MPI_COMPLEX},
      {MPISAN_NAMED(MPI_2DOUBLE_COMPLEX), MPI_DOUBLE_COMPLEX, MPI_DOUBLE_COMPLEX},
#endif
  });
  return types;
}

template <class Row, std::size_t size>
const Row* row_for(MPI_Datatype handle, const std::array<Row, size>& table) {
  for (const Row& row : table)
    if (row.handle == handle) return &row;
  return nullptr;
}

DatatypeState finished(NewTypemap type, OperandClass operands) {
  if (type) review_extent(*type);
  return {std::move(type), true, true, operands};
}

Primitive primitive_of(const Basic& basic, Offset size) {
  const Offset scalar = basic.representation == Representation::complex ? size / 2 : size;
  const bool is_aligned = basic.representation != Representation::bytes && scalar > 0;
  return {basic.name, basic.representation, size, is_aligned ? scalar & -scalar : 1};
}

// The one typemap that the table holds for a basic type.
TypemapPtr typemap_of(MPI_Datatype basic) {
  return datatype_table().share(basic, {}, [&] { return describe_named(basic); }).state.typemap;
}

DatatypeState describe_pair(const Pair& pair) {
  const TypemapPtr value = typemap_of(pair.value);
  const TypemapPtr index = typemap_of(pair.index);
  const std::array<Field, 2> fields{
      Field{1, 0, value}, Field{1, std::max(value->size, index->alignment.modulus), index}};
  return finished(make_pair_type(pair.name, fields, reported_bounds(pair.handle)),
                  OperandClass::pair);
}

// MPI_LB, MPI_UB and a library's extensions: bytes, under the library's name for them.
DatatypeState describe_unlisted(MPI_Datatype handle) {
  const Offset size = reported_size(handle);
  if (size != reported_bounds(handle).extent) return finished(nullptr, OperandClass::unknown);
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  PMPI_Type_get_name(handle, name.data(), &length);
  const std::string& lasting_name = *new std::string(name.data());
  // Unreviewed, since its alignment is unknown.
  return {make_primitive({lasting_name, Representation::bytes, size, 1}), true, true};
}

// The sized Fortran type, such as MPI_REAL8, that an F90 type stands for.
Basic sized_type(Combiner combiner, Offset size) {
  Basic plain{MPISAN_NAMED(MPI_INTEGER), Representation::signed_integer,
              OperandClass::fortran_integer};
  if (combiner == Combiner::f90_real)
    plain = {MPISAN_NAMED(MPI_REAL), Representation::floating, OperandClass::floating};
  if (combiner == Combiner::f90_complex)
    plain = {MPISAN_NAMED(MPI_COMPLEX), Representation::complex, OperandClass::complex};
  const std::string name = std::string{plain.name} + std::to_string(size);
  for (const Basic& basic : basic_types())
    if (basic.name == name) return basic;
  return plain;
}

}  // namespace

DatatypeState describe_named(MPI_Datatype handle) {
  if (const Basic* basic = row_for(handle, basic_types())) {
    NewTypemap type = make_primitive(primitive_of(*basic, reported_size(handle)));
    if (type) make_permanent(type);
    return finished(std::move(type), basic->operands);
  }
  if (const Pair* pair = row_for(handle, pair_types())) return describe_pair(*pair);
  return describe_unlisted(handle);
}

DatatypeState describe_f90(MPI_Datatype handle, Recipe recipe) {
  const Offset size = reported_size(handle);
  const Basic basic = sized_type(recipe.combiner, size);
  return finished(make_primitive(primitive_of(basic, size), std::move(recipe)), basic.operands);
}

}  // namespace mpisan
