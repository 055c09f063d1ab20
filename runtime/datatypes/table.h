#pragma once

#include <mpi.h>

#include "runtime/handles/handle_table.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// The groups in the standard's table of predefined reduction operations.
enum class OperandClass : std::uint8_t {
  c_integer,
  fortran_integer,
  floating,
  logical,
  complex,
  byte,
  multi_language,
  pair,
  none,     // No predefined operation applies: MPI_PACKED, or a mixture of types.
  unknown,  // In doubt, so any may.
};

struct DatatypeState {
  TypemapPtr typemap;  // Null if it cannot be mirrored: its transfers then go unchecked.
  bool committed = false;
  bool predefined = false;
  OperandClass operands = OperandClass::unknown;  // Of a derived datatype, its elements' class.
};

struct Datatypes {
  using Handle = MPI_Datatype;
  static constexpr const char* noun = "datatype";
  static constexpr const char* null_name = "MPI_DATATYPE_NULL";
  static MPI_Datatype null() { return MPI_DATATYPE_NULL; }
};

using DatatypeTable = HandleTable<MPI_Datatype, DatatypeState>;
using DatatypeEntry = DatatypeTable::Entry;

inline DatatypeTable& datatype_table() {
  constinit static DatatypeTable table;
  return table;
}

}  // namespace mpisan
