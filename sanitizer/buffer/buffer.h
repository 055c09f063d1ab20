#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/base/memory_object.h"
#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/variable.h"
#include "sanitizer/report/finding.h"
#include "sanitizer/transfer/transfer.h"
#include "sanitizer/typemap/walk.h"

// Who a buffer is, for reports. All of this is slow.
namespace mpisan {

// The whole object that holds `address`, by the heap index, the shadow or the debug information.
std::optional<MemoryObject> object_at(Address address, const Frame& caller);

struct Buffer {
  const char* argument = "";
  Address address = 0;
  std::optional<MemoryObject> object;
  std::optional<Variable> variable;
};

Buffer identify_buffer(const char* argument, Address address, const Frame& caller);

// "'outbox'", or else "its sendbuf".
std::string name_of(const Buffer& buffer);

// The "buffer" line of a report: name, declared type, size, storage and allocation.
Note buffer_note(const Buffer& buffer);

// The "datatype" line: count, the datatype as it was built, extent and place.
Note datatype_note(const Region& region);

// "element 8 of 8, member 2 (MPI_INTEGER), bytes 224 to 227", counted from the buffer's object.
std::string element_text(const Element& element, const Region& region, const Buffer& buffer);

}  // namespace mpisan
