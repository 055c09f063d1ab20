#pragma once

#include <mpi.h>

#include "runtime/datatypes/table.h"

namespace mpisan {

// Decodes a predefined datatype, or one that was made unseen, and enters it without a site.
// If such a datatype is also freed unseen, its entry ends with no function in HandleLife::freed.
DatatypeEntry& discover_datatype(MPI_Datatype handle);

// The live entry of a handle, which must be valid.
inline DatatypeEntry& find_datatype(MPI_Datatype handle) {
  DatatypeEntry* entry = datatype_table().find_live(handle);
  return entry != nullptr ? *entry : discover_datatype(handle);
}

// Enters a handle that the library handed out for a datatype that it already had, as
// MPI_Type_get_contents and MPI_File_get_view do. The user is to free it, unless it is predefined.
void adopt_datatype(MPI_Datatype handle, const Origin& made);

// One-sided accumulation also takes MPI_REPLACE, MPI_NO_OP and derived datatypes.
enum class OperationUse : std::uint8_t { reduction, accumulation };

// False only where the standard clearly does not define `op` on the datatype.
bool operation_fits(MPI_Op op, const DatatypeState& datatype,
                    OperationUse use = OperationUse::reduction);

}  // namespace mpisan
