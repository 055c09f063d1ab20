// Datatypes: their constructors, their end, and questions about them.

#include <fmt/core.h>

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"
#include "runtime/datatypes/decode.h"
#include "runtime/datatypes/mirror.h"
#include "runtime/interceptors/datatype_arguments.h"

namespace mpisan {
namespace {

using namespace role;

void enter(Call& call, const Construction& given, bool is_sound, MPI_Datatype made) {
  const auto old_type = [&](Count index) -> const DatatypeState& {
    const bool is_struct = given.combiner == Combiner::structure;
    return find_datatype(is_struct ? given.member_types[index] : given.old_type).state;
  };
  datatype_table().add(
      made, call.origin(),
      is_sound ? mirror_datatype(made, given, old_type, call.origin().site) : DatatypeState{});
}

// `take(construction, arguments...)` copies the leading arguments; the last is the new handle.
template <Combiner combiner, auto take>
struct Constructor {
  template <class Next, class... Arguments>
  static int run(Call& call, Next* next, Arguments... arguments) {
    Construction given{combiner};
    Prefix<take>::apply(given, arguments...);
    MPI_Datatype* made = last_of(arguments...);
    const bool is_sound = check_construction(call, given);
    call.writes(made, 1, "newtype");
    const int result = next(arguments...);
    if (result == MPI_SUCCESS) enter(call, given, is_sound, *made);
    return result;
  }
};

void take_type(Construction& given, MPI_Datatype old_type) { given.old_type = old_type; }

void take_bounds(Construction& given, MPI_Datatype old_type, Offset lower_bound, Offset extent) {
  given.old_type = old_type;
  given.bounds = {lower_bound, extent};
}

void take_row(Construction& given, Count count, MPI_Datatype old_type) {
  given.count = count;
  given.old_type = old_type;
}

void take_stride(Construction& given, Count count, Count length, Offset stride,
                 MPI_Datatype old_type) {
  take_row(given, count, old_type);
  given.block_length = length;
  given.stride = stride;
}

void take_places(Construction& given, Count count, Count length, Numbers displacements,
                 MPI_Datatype old_type) {
  take_row(given, count, old_type);
  given.block_length = length;
  given.displacements = displacements;
}

void take_blocks(Construction& given, Count count, Numbers lengths, Numbers displacements,
                 MPI_Datatype old_type) {
  take_row(given, count, old_type);
  given.block_lengths = lengths;
  given.displacements = displacements;
}

void take_members(Construction& given, Count count, Numbers lengths, Numbers displacements,
                  const MPI_Datatype* types) {
  take_blocks(given, count, lengths, displacements, MPI_DATATYPE_NULL);
  given.member_types = types;
}

void take_subarray(Construction& given, int dimensions, Numbers sizes, Numbers subsizes,
                   Numbers starts, int order, MPI_Datatype old_type) {
  take_row(given, dimensions, old_type);
  given.sizes = sizes;
  given.subsizes = subsizes;
  given.starts = starts;
  given.order = order;
}

void take_darray(Construction& given, int group_size, int rank, int dimensions, Numbers sizes,
                 Numbers distributions, Numbers arguments, Numbers processes, int order,
                 MPI_Datatype old_type) {
  take_row(given, dimensions, old_type);
  given.group_size = group_size;
  given.rank = rank;
  given.sizes = sizes;
  given.distributions = distributions;
  given.distribution_arguments = arguments;
  given.processes = processes;
  given.order = order;
}

struct Committed {
  DatatypeEntry* entry = nullptr;

  void before(Call& call, const MPI_Datatype* handle) {
    if (handle == nullptr)
      call.object(null_pointer("datatype"));
    else
      entry = call.datatype(*handle);
  }
  // Committing again is legal while other threads use the datatype, so that must not write.
  void after(Call& /*call*/, const MPI_Datatype* /*handle*/) const {
    if (entry != nullptr && !entry->state.committed) entry->state.committed = true;
  }
};

struct FreedDatatype {
  DatatypeEntry* entry = nullptr;
  std::uint32_t generation = 0;

  void before(Call& call, MPI_Datatype* handle) {
    DatatypeEntry* found = call.writes(handle, 1, "datatype") ? call.datatype(*handle) : nullptr;
    if (found == nullptr) return;
    if (found->state.predefined) {
      call.object(predefined_handle_freed("datatype"));
      return;
    }
    entry = found;
    generation = found->generation;
  }
  void after(Call& call, MPI_Datatype* /*handle*/) const {
    if (entry != nullptr) datatype_table().release(*entry, call.origin(), generation);
  }
};

// One of the arrays that MPI_Type_get_contents fills.
template <class Value>
void check_room(Call& call, Value* values, Count room, Count needed, const char* argument) {
  if (room >= needed) {
    call.writes(values, needed, argument);
  } else {
    call.object(other_objection(
        fmt::format("needs room for {} in its {}, but is told of {}", needed, argument, room),
        "take the lengths from MPI_Type_get_envelope"));
  }
}

struct Contents {
  static int run(Call& call, auto* next, MPI_Datatype datatype, int max_integers, int max_addresses,
                 int max_datatypes, int* integers, MPI_Aint* addresses, MPI_Datatype* datatypes) {
    const TypeEnvelope room{max_integers, max_addresses, 0, max_datatypes};
    return decode(call, datatype, room, {integers, addresses, nullptr, datatypes}, [&] {
      return next(datatype, max_integers, max_addresses, max_datatypes, integers, addresses,
                  datatypes);
    });
  }

  static int run(Call& call, auto* next, MPI_Datatype datatype, MPI_Count max_integers,
                 MPI_Count max_addresses, MPI_Count max_counts, MPI_Count max_datatypes,
                 int* integers, MPI_Aint* addresses, MPI_Count* counts, MPI_Datatype* datatypes) {
    const TypeEnvelope room{max_integers, max_addresses, max_counts, max_datatypes};
    return decode(call, datatype, room, {integers, addresses, counts, datatypes}, [&] {
      return next(datatype, max_integers, max_addresses, max_counts, max_datatypes, integers,
                  addresses, counts, datatypes);
    });
  }

 private:
  struct Arrays {
    int* integers;
    MPI_Aint* addresses;
    MPI_Count* large_counts;
    MPI_Datatype* datatypes;
  };

  static int decode(Call& call, MPI_Datatype datatype, const TypeEnvelope& room, Arrays arrays,
                    FunctionRef<int()> forward) {
    if (call.datatype(datatype) == nullptr) return forward();
    const TypeEnvelope needed = envelope_of(datatype);
    if (needed.combiner == MPI_COMBINER_NAMED)
      call.object(other_objection(
          "is given a named datatype, which has no contents",
          "call it only where MPI_Type_get_envelope's combiner is not MPI_COMBINER_NAMED"));
    check_room(call, arrays.integers, room.integers, needed.integers, "array_of_integers");
    check_room(call, arrays.addresses, room.addresses, needed.addresses, "array_of_addresses");
    check_room(call, arrays.large_counts, room.large_counts, needed.large_counts,
               "array_of_large_counts");
    check_room(call, arrays.datatypes, room.datatypes, needed.datatypes, "array_of_datatypes");
    const int result = forward();
    for (Count index = 0;
         result == MPI_SUCCESS && index < std::min(needed.datatypes, room.datatypes); ++index)
      adopt_datatype(arrays.datatypes[index], call.origin());
    return result;
  }
};

using Hvector = Constructor<Combiner::hvector, take_stride>;
using Hindexed = Constructor<Combiner::hindexed, take_blocks>;
using Struct = Constructor<Combiner::structure, take_members>;
using OneAnswer = Roles<Datatype, Out>;
using TwoAnswers = Roles<Datatype, Out, Out>;

}  // namespace

MPISAN_INTERCEPT(Type_dup, Constructor<Combiner::dup, take_type>);
MPISAN_INTERCEPT_LARGE(Type_create_resized, Constructor<Combiner::resized, take_bounds>);
MPISAN_INTERCEPT_LARGE(Type_contiguous, Constructor<Combiner::contiguous, take_row>);
MPISAN_INTERCEPT_LARGE(Type_vector, Constructor<Combiner::vector, take_stride>);
MPISAN_INTERCEPT_LARGE(Type_create_hvector, Hvector);
MPISAN_INTERCEPT_LARGE(Type_indexed, Constructor<Combiner::indexed, take_blocks>);
MPISAN_INTERCEPT_LARGE(Type_create_hindexed, Hindexed);
MPISAN_INTERCEPT_LARGE(Type_create_indexed_block,
                       Constructor<Combiner::indexed_block, take_places>);
MPISAN_INTERCEPT_LARGE(Type_create_hindexed_block,
                       Constructor<Combiner::hindexed_block, take_places>);
MPISAN_INTERCEPT_LARGE(Type_create_struct, Struct);
MPISAN_INTERCEPT_LARGE(Type_create_subarray, Constructor<Combiner::subarray, take_subarray>);
MPISAN_INTERCEPT_LARGE(Type_create_darray, Constructor<Combiner::darray, take_darray>);

MPISAN_INTERCEPT(Type_create_f90_integer, Roles<Any, DatatypeOut>);
MPISAN_INTERCEPT(Type_create_f90_real, Roles<Any, Any, DatatypeOut>);
MPISAN_INTERCEPT(Type_create_f90_complex, Roles<Any, Any, DatatypeOut>);
MPISAN_INTERCEPT(Type_match_size, Roles<Any, Size, DatatypeOut>);
MPISAN_INTERCEPT(Type_get_value_index, Roles<Datatype, Datatype, Out>);

MPISAN_INTERCEPT(Type_commit, Roles<Committed>);
MPISAN_INTERCEPT(Type_free, Roles<FreedDatatype>);

MPISAN_INTERCEPT_LARGE(Type_size, OneAnswer);
MPISAN_INTERCEPT(Type_size_x, OneAnswer);
MPISAN_INTERCEPT_LARGE(Type_get_extent, TwoAnswers);
MPISAN_INTERCEPT(Type_get_extent_x, TwoAnswers);
MPISAN_INTERCEPT_LARGE(Type_get_true_extent, TwoAnswers);
MPISAN_INTERCEPT(Type_get_true_extent_x, TwoAnswers);
MPISAN_INTERCEPT(Type_get_envelope, Roles<Datatype, Out, Out, Out, Out>);
MPISAN_INTERCEPT(Type_get_envelope_c, Roles<Datatype, Out, Out, Out, Out, Out>);
MPISAN_INTERCEPT_LARGE(Type_get_contents, Contents);
MPISAN_INTERCEPT(Get_address, AtAnyTime<Roles<Any, Out>>);

MPISAN_INTERCEPT(Type_get_name, Roles<OrNull<Datatypes, Datatype>, Text, Out>);
MPISAN_INTERCEPT(Type_set_name, Roles<Datatype, Text>);
MPISAN_INTERCEPT(Type_create_keyval, Roles<Any, Any, Out, Any>);
MPISAN_INTERCEPT(Type_free_keyval, Roles<Out>);
MPISAN_INTERCEPT(Type_get_attr, Roles<Datatype, Any, Any, Out>);
MPISAN_INTERCEPT(Type_set_attr, Roles<Datatype, Any, Any>);
MPISAN_INTERCEPT(Type_delete_attr, Roles<Datatype, Any>);

// Removed in MPI 3.
MPISAN_INTERCEPT(Type_hvector, Hvector);
MPISAN_INTERCEPT(Type_hindexed, Hindexed);
MPISAN_INTERCEPT(Type_struct, Struct);
MPISAN_INTERCEPT(Type_extent, OneAnswer);
MPISAN_INTERCEPT(Type_lb, OneAnswer);
MPISAN_INTERCEPT(Type_ub, OneAnswer);
MPISAN_INTERCEPT(Address, AtAnyTime<Roles<Any, Out>>);

}  // namespace mpisan
