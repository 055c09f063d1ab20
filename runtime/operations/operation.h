#pragma once

#include <mpi.h>

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>

#include "runtime/call/call.h"
#include "runtime/operations/route.h"
#include "runtime/peers/collective.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// One buffer argument: its three parameters, and their names in the standard.
struct BufferArgument {
  struct Names {
    const char* buffer;
    const char* count;
    const char* datatype;
  };
  static constexpr Names only{"buf", "count", "datatype"};
  static constexpr Names send{"sendbuf", "sendcount", "sendtype"};
  static constexpr Names receive{"recvbuf", "recvcount", "recvtype"};

  const void* address;
  Count count;
  MPI_Datatype datatype;
  const Names& names = only;
};

// Its type is null if the datatype is invalid, or cannot be mirrored. It objects to nothing.
inline Region region_of(const BufferArgument& buffer) {
  const DatatypeEntry* entry = datatype_table().find_live(buffer.datatype);
  return {address_of(buffer.address), buffer.count,
          entry == nullptr ? nullptr : entry->state.typemap.get()};
}

// What a call does, whichever of its blocking, nonblocking, persistent and large-count forms it
// is. A description fills it in, and checks the arguments as it goes.
class Operation {
 public:
  explicit Operation(Call& call) : call(call) {}

  // Null if the arguments are invalid, or the datatype cannot be mirrored.
  const Typemap* typemap_of(const BufferArgument& buffer);

  // Each gives the transfer for further detail, or null if no memory is touched.
  Transfer* add(const BufferArgument& buffer, Access access,
                Transfer::Role role = Transfer::Role::data);
  Transfer* add(const Transfer& transfer);

  // An array of counts or displacements, which is lent along with the buffers.
  bool add_array(const Region& region, const char* argument);

  // Checks the operation and whether it fits the datatype, which must be valid.
  void reduce_with(MPI_Op op, MPI_Datatype datatype, OperationUse use = OperationUse::reduction);

  std::span<Transfer> transfers() { return {transfers_.data(), transfers_.size()}; }

  Call& call;
  MPI_Comm comm = MPI_COMM_NULL;
  std::optional<Route> send;
  std::optional<Route> receive;
  SendMode mode = SendMode::standard;
  bool replaces = false;  // It receives into the buffer that it sends from.
  bool is_collective = false;
  // For the checks across ranks, unless they leave this call alone.
  peers::Context* context = nullptr;
  std::optional<peers::Collective> collective;
  peers::Receive* matched = nullptr;  // Posted by a matched probe.
  // The library runs the program's callback on the buffers, so they cannot be closed to it.
  bool has_user_operator = false;

 private:
  void grow();

  boost::container::small_vector<Transfer, 4> transfers_;
};

}  // namespace mpisan
