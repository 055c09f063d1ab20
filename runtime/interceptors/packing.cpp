// MPI_Pack and MPI_Unpack.

#include <fmt/core.h>

#include "runtime/operations/forms.h"

namespace mpisan {
namespace {

struct Packing {
  BufferArgument data;
  Access data_access;
  const void* packed;
  Count capacity;
  const char* representation;  // Null for the native one.
};

template <class Position>
void add_packing(Operation& operation, const Packing& packing, Position* position) {
  Call& call = operation.call;
  const bool packs = packing.data_access == Access::read;
  if (!call.count(packing.capacity, packs ? "outsize" : "insize") ||
      !call.writes(position, 1, "position") || !call.count(*position, "position")) {
    return;
  }
  const Transfer* data = operation.add(packing.data, packing.data_access, Transfer::Role::local);
  if (data == nullptr || !span_of(data->region)) return;
  MPI_Aint size = data->region.size();
  if (packing.representation != nullptr &&
      (packing.data.count > INT32_MAX ||
       PMPI_Pack_external_size(packing.representation, static_cast<int>(packing.data.count),
                               packing.data.datatype, &size) != MPI_SUCCESS)) {
    return;
  }
  const bool fits = size <= packing.capacity - *position;
  // An overflow of the object itself says more, unless the program expects to be refused.
  const Address buffer = address_of(packing.packed);
  const Transfer bytes{{buffer + *position, size, &plain_byte()},
                       buffer,
                       packs ? "outbuf" : "inbuf",
                       packs ? Access::write : Access::read,
                       Transfer::Role::local};
  if (fits) {
    operation.add(bytes);
    return;
  }
  if (!call.errors_return()) call.use(bytes.region, bytes.access, bytes.argument);
  call.object(
      other_objection(fmt::format("needs {} bytes from position {}, but its {} is {}", size,
                                  *position, packs ? "outsize" : "insize", packing.capacity),
                      "size the buffer by the sum of MPI_Pack_size over all that it holds"));
}

constexpr BufferArgument::Names input{"inbuf", "incount", "datatype"};
constexpr BufferArgument::Names output{"outbuf", "outcount", "datatype"};

template <class Position>
void pack(Operation& operation, const void* inbuf, Count incount, MPI_Datatype datatype,
          void* outbuf, Count outsize, Position* position, MPI_Comm comm) {
  if (operation.call.communicator(comm) == nullptr) return;
  add_packing(operation,
              {{inbuf, incount, datatype, input}, Access::read, outbuf, outsize, nullptr},
              position);
}

template <class Position>
void unpack(Operation& operation, const void* inbuf, Count insize, Position* position, void* outbuf,
            Count outcount, MPI_Datatype datatype, MPI_Comm comm) {
  if (operation.call.communicator(comm) == nullptr) return;
  add_packing(operation,
              {{outbuf, outcount, datatype, output}, Access::write, inbuf, insize, nullptr},
              position);
}

template <class Position>
void pack_external(Operation& operation, const char* datarep, const void* inbuf, Count incount,
                   MPI_Datatype datatype, void* outbuf, Count outsize, Position* position) {
  add_packing(operation,
              {{inbuf, incount, datatype, input}, Access::read, outbuf, outsize, datarep},
              position);
}

template <class Position>
void unpack_external(Operation& operation, const char* datarep, const void* inbuf, Count insize,
                     Position* position, void* outbuf, Count outcount, MPI_Datatype datatype) {
  add_packing(operation,
              {{outbuf, outcount, datatype, output}, Access::write, inbuf, insize, datarep},
              position);
}

using namespace role;

}  // namespace

MPISAN_INTERCEPT(Pack, Blocking<pack<int>>);
MPISAN_INTERCEPT(Pack_c, Blocking<pack<MPI_Count>>);
MPISAN_INTERCEPT(Unpack, Blocking<unpack<int>>);
MPISAN_INTERCEPT(Unpack_c, Blocking<unpack<MPI_Count>>);
MPISAN_INTERCEPT(Pack_external, Blocking<pack_external<MPI_Aint>>);
MPISAN_INTERCEPT(Pack_external_c, Blocking<pack_external<MPI_Count>>);
MPISAN_INTERCEPT(Unpack_external, Blocking<unpack_external<MPI_Aint>>);
MPISAN_INTERCEPT(Unpack_external_c, Blocking<unpack_external<MPI_Count>>);
MPISAN_INTERCEPT_LARGE(Pack_size, Roles<Size, Datatype, Comm, Out>);
MPISAN_INTERCEPT_LARGE(Pack_external_size, Roles<Text, Size, Datatype, Out>);

}  // namespace mpisan
