#include "runtime/datatypes/decode.h"

#include <optional>
#include <vector>

#include "runtime/datatypes/mirror.h"
#include "runtime/datatypes/predefined.h"

namespace mpisan {
namespace {

std::optional<Combiner> combiner_of(int constant) {
  switch (constant) {
    case MPI_COMBINER_NAMED:
      return Combiner::named;
    case MPI_COMBINER_F90_INTEGER:
      return Combiner::f90_integer;
    case MPI_COMBINER_F90_REAL:
      return Combiner::f90_real;
    case MPI_COMBINER_F90_COMPLEX:
      return Combiner::f90_complex;
    case MPI_COMBINER_DUP:
      return Combiner::dup;
    case MPI_COMBINER_RESIZED:
      return Combiner::resized;
    case MPI_COMBINER_CONTIGUOUS:
      return Combiner::contiguous;
    case MPI_COMBINER_VECTOR:
      return Combiner::vector;
    case MPI_COMBINER_HVECTOR:
      return Combiner::hvector;
    case MPI_COMBINER_INDEXED:
      return Combiner::indexed;
    case MPI_COMBINER_HINDEXED:
      return Combiner::hindexed;
    case MPI_COMBINER_INDEXED_BLOCK:
      return Combiner::indexed_block;
    case MPI_COMBINER_HINDEXED_BLOCK:
      return Combiner::hindexed_block;
    case MPI_COMBINER_STRUCT:
      return Combiner::structure;
    case MPI_COMBINER_SUBARRAY:
      return Combiner::subarray;
    case MPI_COMBINER_DARRAY:
      return Combiner::darray;
    default:
      return std::nullopt;
  }
}

bool is_f90(std::optional<Combiner> combiner) {
  return combiner == Combiner::f90_integer || combiner == Combiner::f90_real ||
         combiner == Combiner::f90_complex;
}

// What MPI_Type_get_contents gives, to be read in the order of the constructor's parameters.
class Contents {
 public:
  Contents(MPI_Datatype handle, const TypeEnvelope& envelope)
      : integers_(envelope.integers),
        addresses_(envelope.addresses),
        large_counts_(envelope.large_counts),
        datatypes_(envelope.datatypes) {
#if MPI_VERSION >= 4
    PMPI_Type_get_contents_c(handle, envelope.integers, envelope.addresses, envelope.large_counts,
                             envelope.datatypes, integers_.data(), addresses_.data(),
                             large_counts_.data(), datatypes_.data());
#else
    PMPI_Type_get_contents(handle, static_cast<int>(envelope.integers),
                           static_cast<int>(envelope.addresses),
                           static_cast<int>(envelope.datatypes), integers_.data(),
                           addresses_.data(), datatypes_.data());
#endif
  }

  ~Contents() {
    for (MPI_Datatype& datatype : datatypes_)
      if (!is_predefined(datatype)) PMPI_Type_free(&datatype);
  }

  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;

  const std::vector<MPI_Datatype>& datatypes() const { return datatypes_; }

  Numbers integers(Count count) { return take(integers_, integers_taken_, count); }
  // A large-count constructor keeps its counts and its addresses in one array.
  Numbers counts(Count count) {
    return large_counts_.empty() ? integers(count) : take(large_counts_, large_taken_, count);
  }
  Numbers addresses(Count count) {
    return large_counts_.empty() ? take(addresses_, addresses_taken_, count) : counts(count);
  }

 private:
  template <class Number>
  static Numbers take(const std::vector<Number>& numbers, Count& taken, Count count) {
    taken += count;
    return numbers.data() + (taken - count);
  }

  std::vector<int> integers_;
  std::vector<MPI_Aint> addresses_;
  std::vector<MPI_Count> large_counts_;
  std::vector<MPI_Datatype> datatypes_;
  Count integers_taken_ = 0;
  Count addresses_taken_ = 0;
  Count large_taken_ = 0;
};

void read_array(Contents& contents, Construction& into) {
  if (into.combiner == Combiner::darray) {
    into.group_size = contents.integers(1)[0];
    into.rank = contents.integers(1)[0];
  }
  into.count = contents.integers(1)[0];
  into.sizes = contents.counts(into.count);
  if (into.combiner == Combiner::darray) {
    into.distributions = contents.integers(into.count);
    into.distribution_arguments = contents.integers(into.count);
    into.processes = contents.integers(into.count);
  } else {
    into.subsizes = contents.counts(into.count);
    into.starts = contents.counts(into.count);
  }
  into.order = static_cast<int>(contents.integers(1)[0]);
}

void read_blocks(Contents& contents, Construction& into) {
  const Combiner combiner = into.combiner;
  into.count = contents.counts(1)[0];
  if (combiner == Combiner::contiguous) return;
  if (into.has_one_block_length())
    into.block_length = contents.counts(1)[0];
  else
    into.block_lengths = contents.counts(into.count);

  const bool is_strided = combiner == Combiner::vector || combiner == Combiner::hvector;
  const bool is_in_extents = combiner == Combiner::vector || combiner == Combiner::indexed ||
                             combiner == Combiner::indexed_block;
  const Count places = is_strided ? 1 : into.count;
  into.displacements = is_in_extents ? contents.counts(places) : contents.addresses(places);
  if (is_strided) into.stride = into.displacements[0];
}

Construction read_construction(Combiner combiner, Contents& contents) {
  Construction construction{combiner};
  if (combiner == Combiner::resized) {
    const Numbers bounds = contents.addresses(2);
    construction.bounds = {bounds[0], bounds[1]};
  } else if (combiner == Combiner::subarray || combiner == Combiner::darray) {
    read_array(contents, construction);
  } else if (combiner != Combiner::dup) {
    read_blocks(contents, construction);
  }
  return construction;
}

Recipe read_f90(Combiner combiner, Contents& contents) {
  Recipe recipe{combiner};
  if (combiner != Combiner::f90_integer)
    recipe.precision = static_cast<int>(contents.integers(1)[0]);
  recipe.range = static_cast<int>(contents.integers(1)[0]);
  return recipe;
}

// Open MPI hands out a fresh copy of each part, so shared parts are met again and again.
class Decoder {
 public:
  DatatypeState decode(MPI_Datatype handle, int depth) {
    const TypeEnvelope envelope = envelope_of(handle);
    const std::optional<Combiner> combiner = combiner_of(envelope.combiner);
    if (combiner == Combiner::named) return describe_named(handle);
    if (!combiner || depth > deepest || --parts_left_ < 0) return {.typemap{}, .committed = true};

    Contents contents{handle, envelope};
    if (is_f90(combiner)) return describe_f90(handle, read_f90(*combiner, contents));
    std::vector<DatatypeState> parts;
    parts.reserve(contents.datatypes().size());
    for (MPI_Datatype part : contents.datatypes()) parts.push_back(state_of(part, depth + 1));
    return assemble(handle, *combiner, contents, parts);
  }

 private:
  static constexpr int deepest = 1024;

  DatatypeState state_of(MPI_Datatype part, int depth) {
    if (const DatatypeEntry* entry = datatype_table().find_live(part)) return entry->state;
    if (!is_predefined(part)) return decode(part, depth);
    return datatype_table().share(part, {}, [&] { return decode_datatype(part); }).state;
  }

  [[gnu::noinline]] static DatatypeState assemble(MPI_Datatype handle, Combiner combiner,
                                                  Contents& contents,
                                                  const std::vector<DatatypeState>& parts) {
    DatatypeState state =
        mirror_datatype(handle, read_construction(combiner, contents),
                        [&](Count index) -> const DatatypeState& { return parts[index]; }, {});
    state.committed = true;
    return state;
  }

  Count parts_left_ = 100'000;
};

}  // namespace

TypeEnvelope envelope_of(MPI_Datatype handle) {
  int combiner = MPI_UNDEFINED;
#if MPI_VERSION >= 4
  MPI_Count integers = 0, addresses = 0, large_counts = 0, datatypes = 0;
  PMPI_Type_get_envelope_c(handle, &integers, &addresses, &large_counts, &datatypes, &combiner);
  return {integers, addresses, large_counts, datatypes, combiner};
#else
  int integers = 0, addresses = 0, datatypes = 0;
  PMPI_Type_get_envelope(handle, &integers, &addresses, &datatypes, &combiner);
  return {integers, addresses, 0, datatypes, combiner};
#endif
}

bool is_predefined(MPI_Datatype handle) {
  const std::optional<Combiner> combiner = combiner_of(envelope_of(handle).combiner);
  return combiner == Combiner::named || is_f90(combiner);
}

DatatypeState decode_datatype(MPI_Datatype handle) { return Decoder{}.decode(handle, 0); }

}  // namespace mpisan
