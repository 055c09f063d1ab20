#include "runtime/operations/operation.h"

#include <algorithm>
#include <array>

#include "runtime/callbacks/callbacks.h"
#include "runtime/peers/context.h"

namespace mpisan {
namespace {

// Empty for an operation that the program made.
std::string_view predefined_name(MPI_Op op) {
  struct Named {
    MPI_Op op;
    std::string_view name;
  };
#define NAMED(op) \
  Named { op, #op }
  static const std::array operations{
      NAMED(MPI_SUM),    NAMED(MPI_MAX),    NAMED(MPI_MIN),     NAMED(MPI_PROD), NAMED(MPI_LAND),
      NAMED(MPI_BAND),   NAMED(MPI_LOR),    NAMED(MPI_BOR),     NAMED(MPI_LXOR), NAMED(MPI_BXOR),
      NAMED(MPI_MAXLOC), NAMED(MPI_MINLOC), NAMED(MPI_REPLACE), NAMED(MPI_NO_OP)};
#undef NAMED
  const auto* found = std::find_if(operations.begin(), operations.end(),
                                   [&](const Named& each) { return each.op == op; });
  return found == operations.end() ? std::string_view{} : found->name;
}

[[gnu::cold, gnu::noinline]] void object_to_in_place(Call& call, const char* argument) {
  call.object(misplaced_in_place(argument));
}

}  // namespace

const Typemap* Operation::typemap_of(const BufferArgument& buffer) {
  if (!call.count(buffer.count, buffer.names.count)) return nullptr;
  // MPICH takes the null datatype for an empty message, and programs rely on it.
  if (buffer.count == 0 && buffer.datatype == MPI_DATATYPE_NULL) return nullptr;
  const DatatypeState* datatype = call.committed_datatype(buffer.datatype, buffer.names.datatype);
  if (datatype == nullptr) return nullptr;
  if (buffer.address == MPI_IN_PLACE && buffer.count > 0) {
    object_to_in_place(call, buffer.names.buffer);
    return nullptr;
  }
  return datatype->typemap.get();
}

[[gnu::flatten]] Transfer* Operation::add(const BufferArgument& buffer, Access access,
                                          Transfer::Role role) {
  const Region region{address_of(buffer.address), buffer.count, typemap_of(buffer)};
  return add({region, region.origin, buffer.names.buffer, access, role});
}

Transfer* Operation::add(const Transfer& transfer) {
  const Region& region = transfer.region;
  if (region.type == nullptr || region.count <= 0 || region.type->size == 0) return nullptr;
  // small_vector's own growth would be inlined into every description.
  if (transfers_.size() == transfers_.capacity()) [[unlikely]]
    grow();
  if (transfers_.size() >= transfers_.capacity()) __builtin_unreachable();
  return &transfers_.emplace_back(transfer);
}

[[gnu::noinline]] void Operation::grow() { transfers_.reserve(2 * transfers_.capacity()); }

bool Operation::add_array(const Region& region, const char* argument) {
  Transfer checked;
  if (!call.use(region, Access::read, argument, &checked)) return false;
  add(checked);
  return true;
}

void Operation::reduce_with(MPI_Op op, MPI_Datatype datatype, OperationUse use) {
  if (call.is_refused() || call.handle<Operators>(op) == nullptr) return;
  const std::string_view name = predefined_name(op);
  has_user_operator = name.empty();
  if (has_user_operator) note_reduction(call, op, transfers());
  if (collective && !context->is_inter())
    collective->operation = has_user_operator ? "an operation of its own" : name;
  const DatatypeEntry* entry = datatype_table().find_live(datatype);
  if (!has_user_operator && entry != nullptr && !operation_fits(op, entry->state, use)) {
    call.object(unfit_operation(name, entry->state.typemap.get()));
  }
}

}  // namespace mpisan
