#include "sanitizer/declared/compare.h"

#include <boost/test/unit_test.hpp>
#include <deque>
#include <random>

#include "sanitizer/declared/declared_check.h"
#include "sanitizer/declared/disagreement.h"
#include "sanitizer/typemap/build.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Cause = Disagreement::Cause;
using TypeKind = DeclaredType::Kind;

constexpr Address base = 0x10000;

const DeclaredType* keep(DeclaredType type) {
  static std::deque<DeclaredType> all;
  return &all.emplace_back(std::move(type));
}

const DeclaredType* scalar(TypeKind kind, const char* name, Offset size) {
  return keep({.kind = kind, .name = name, .size = size, .members = {}});
}

const DeclaredType* array(const DeclaredType* element, Count length) {
  return keep({.kind = TypeKind::array,
               .name = "",
               .size = element->size * length,
               .members = {},
               .element = element,
               .length = length});
}

const DeclaredType* record(Offset size, std::vector<DeclaredType::Member> members) {
  return keep({.kind = TypeKind::record,
               .name = "type(sample)",
               .size = size,
               .members = std::move(members)});
}

const DeclaredType* const real8 = scalar(TypeKind::floating, "real(8)", 8);
const DeclaredType* const integer4 = scalar(TypeKind::signed_integer, "integer(4)", 4);
const DeclaredType* const packed_sample =
    record(28, {{"u", 0, real8}, {"v", 8, real8}, {"w", 16, real8}, {"n", 24, integer4}});

TypemapPtr basic(const char* name, Representation representation, Offset size) {
  return make_primitive({name, representation, size, size});
}
TypemapPtr mpi_double() { return basic("MPI_DOUBLE", Representation::floating, 8); }
TypemapPtr mpi_int() { return basic("MPI_INT", Representation::signed_integer, 4); }

TypemapPtr structure(Offset extent, const std::vector<Field>& fields) {
  return make_struct(fields, {{0, extent}});
}
TypemapPtr sample_type(Offset extent) {
  return structure(extent, {{3, 0, mpi_double()}, {1, 24, mpi_int()}});
}

Variable variable_of(const DeclaredType* element, Count length) {
  Variable variable;
  variable.name = "outbox";
  variable.bytes = Range::sized(base, element->size * length);
  variable.element = element;
  variable.shape = {{length, 1}};
  variable.language = Language::fortran;
  return variable;
}

std::optional<Cause> cause_of(const TypemapPtr& type, Count count, const Variable& variable,
                              Offset offset = 0) {
  const auto found =
      find_disagreement({{base + offset, count, type.get()}, base + offset}, variable);
  return found ? std::optional(found->cause) : std::nullopt;
}

BOOST_AUTO_TEST_CASE(a_wrong_extent_is_drawn_and_mended) {
  const TypemapPtr type = sample_type(32);
  const auto finding = check_declaration({{base, 4, type.get()}, base}, {"MPI_Send", {}},
                                         variable_of(packed_sample, 8));
  BOOST_REQUIRE(finding.has_value());
  BOOST_TEST((finding->kind == Kind::extent_mismatch));
  BOOST_REQUIRE(finding->notes.size() == 4U);
  BOOST_TEST(finding->notes[0].text == "element 2 of 4, MPI_DOUBLE at bytes 32 to 39: outbox(2)%u");
  BOOST_TEST(finding->notes[2].text ==
             "          0       8       16      24  28  32  36  40  44\n"
             "memory    u-------v-------w-------n---u-------v-------w---\n"
             "datatype  d-------d-------d-------i---....d-------d-------\n"
             "                                          ^ element 2 is looked for 4 bytes late");
  BOOST_TEST(
      finding->notes[3].text ==
      "pad type(sample) to 32 bytes, or resize the datatype to 28 with MPI_Type_create_resized");
}

BOOST_AUTO_TEST_CASE(causes_are_told_apart) {
  const Variable samples = variable_of(packed_sample, 8);
  BOOST_TEST(!cause_of(sample_type(28), 8, samples));
  BOOST_TEST(!cause_of(sample_type(32), 1, samples));
  BOOST_TEST(!cause_of(sample_type(56), 4, samples));
  BOOST_TEST(
      (cause_of(make_contiguous(4, sample_type(32), {{0, 128}}), 1, samples) == Cause::extent));
  BOOST_TEST(
      (cause_of(make_vector(2, 1, 2, sample_type(32), {{0, 96}}), 1, samples) == Cause::extent));
  BOOST_TEST(
      (cause_of(make_hvector(4, 1, 32, mpi_int(), {{0, 100}}), 1, samples, 24) == Cause::stride));
  BOOST_TEST((cause_of(mpi_double(), 4, samples) == Cause::representation));
  BOOST_TEST((cause_of(basic("MPI_UNSIGNED", Representation::unsigned_integer, 4), 1, samples,
                       24) == Cause::signedness));

  const Variable event = variable_of(record(16, {{"kind", 0, integer4}, {"time", 8, real8}}), 1);
  BOOST_TEST((cause_of(structure(16, {{1, 0, mpi_int()}, {1, 4, mpi_double()}}), 1, event) ==
              Cause::member_offset));
  BOOST_TEST((cause_of(structure(16, {{1, 0, mpi_int()}, {1, 8, mpi_int()}}), 1, event) ==
              Cause::representation));
}

BOOST_AUTO_TEST_CASE(representation_counts_and_names_do_not) {
  const TypemapPtr complex = basic("MPI_DOUBLE_COMPLEX", Representation::complex, 16);
  const Variable complexes = variable_of(scalar(TypeKind::complex, "complex(8)", 16), 4);
  BOOST_TEST(!cause_of(mpi_double(), 8, complexes));
  BOOST_TEST(!cause_of(complex, 2, variable_of(real8, 4)));
  BOOST_TEST(cause_of(basic("MPI_COMPLEX", Representation::complex, 8), 4, complexes).has_value());
  BOOST_TEST(!cause_of(basic("MPI_CHAR", Representation::character, 1), 224,
                       variable_of(packed_sample, 8)));
  const Variable padded = variable_of(record(16, {{"cell", 0, array(integer4, 3)}}), 4);
  BOOST_TEST(!cause_of(mpi_int(), 16, padded));
}

BOOST_AUTO_TEST_CASE(a_struct_that_drifts_over_members_of_one_type_is_seen) {
  const Variable bodies =
      variable_of(record(32, {{"position", 0, array(real8, 3)}, {"mass", 24, real8}}), 6);
  BOOST_TEST((cause_of(structure(24, {{3, 0, mpi_double()}}), 6, bodies) == Cause::extent));
  BOOST_TEST(!cause_of(structure(32, {{3, 0, mpi_double()}}), 6, bodies));
  BOOST_TEST(!cause_of(structure(16, {{2, 0, mpi_double()}}), 12, bodies));
  BOOST_TEST(!cause_of(make_contiguous(3, mpi_double(), {{0, 24}}), 8, bodies));
}

BOOST_AUTO_TEST_CASE(a_pointer_to_a_first_member_or_header_is_no_array) {
  Variable first_member = variable_of(real8, 28);
  BOOST_TEST(cause_of(sample_type(28), 8, first_member).has_value());
  first_member.is_pointee = true;
  BOOST_TEST(!cause_of(sample_type(28), 8, first_member));
  BOOST_TEST(cause_of(mpi_int(), 8, first_member, 16).has_value());
}

BOOST_AUTO_TEST_CASE(subarrays_must_step_as_the_array_does) {
  Variable field = variable_of(real8, 48);
  field.shape = {{6, 0}, {8, 0}};  // field(0:7, 0:5)
  const auto subarray = [](const std::vector<Count>& sizes, Order order) {
    std::vector<Axis> axes;
    Offset extent = 8;
    for (const Count size : sizes) {
      axes.push_back({size, 2, 0});
      extent *= size;
    }
    return make_subarray(axes, order, mpi_double(), {{0, extent}});
  };
  BOOST_TEST(!cause_of(subarray({8, 6}, Order::fortran), 1, field));
  BOOST_TEST(!cause_of(subarray({6, 8}, Order::c), 1, field));
  BOOST_TEST(!cause_of(subarray({8, 3}, Order::fortran), 1, field));
  BOOST_TEST(!cause_of(subarray({2, 4, 6}, Order::fortran), 1, field));
  BOOST_TEST(!cause_of(subarray({6, 4}, Order::fortran), 1, variable_of(real8, 48)));
  BOOST_TEST((cause_of(subarray({6, 4}, Order::fortran), 1, field) == Cause::shape));
  BOOST_TEST((cause_of(subarray({8, 6}, Order::c), 1, field) == Cause::shape));
}

BOOST_AUTO_TEST_CASE(a_misfit_after_a_billion_elements_is_found) {
  constexpr Count billion = 1'000'000'000;
  const Variable huge = variable_of(
      record(8 * billion + 8, {{"cells", 0, array(real8, billion)}, {"n", 8 * billion, integer4}}),
      1);
  const TypemapPtr type = make_vector(billion / 2 + 1, 1, 2, mpi_double(), {{0, 8 * billion + 8}});
  const auto misfit = first_misfit({base, 1, type.get()}, {huge.element, huge.bytes});
  BOOST_REQUIRE(misfit.has_value());
  BOOST_TEST(misfit->address == base + 8 * billion);
}

// Declarations without padding, and datatypes with steps of 8, where no shortcut of the comparison
// but its periods and skips applies.
class RandomPair {
 public:
  explicit RandomPair(int seed) : random_(seed) {}

  Count pick(Count low, Count high) { return std::uniform_int_distribution(low, high)(random_); }

  const DeclaredType* declared(int depth) {
    if (depth == 0) return pick(0, 7) == 0 ? integer8_ : real8;
    if (pick(0, 1) == 0) return array(declared(depth - 1), pick(1, 9));
    std::vector<DeclaredType::Member> members;
    Offset size = 0;
    for (Count left = pick(1, 3); left > 0; --left) {
      members.push_back({"m", size, declared(depth - 1)});
      size += members.back().type->size;
    }
    return record(size, members);
  }

  TypemapPtr datatype(int depth) {
    if (depth == 0) return mpi_double();
    const Made made{{0, 8 * pick(1, 12)}};
    if (pick(0, 1) == 0)
      return make_hvector(pick(1, 9), pick(1, 2), 8 * pick(1, 9), datatype(depth - 1), made);
    const std::vector<Field> fields{{pick(1, 2), 0, datatype(depth - 1)},
                                    {1, 8 * pick(0, 9), datatype(depth - 1)}};
    return make_struct(fields, made);
  }

 private:
  std::mt19937 random_;
  const DeclaredType* integer8_ = scalar(TypeKind::signed_integer, "integer(8)", 8);
};

BOOST_AUTO_TEST_CASE(skipping_finds_what_visiting_every_element_does) {
  int agreeing = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    RandomPair random(seed);
    const DeclaredType* element = &random.declared(3)->innermost();
    const DeclaredArray declared{element, Range::sized(base, element->size * random.pick(1, 40))};
    const TypemapPtr type = random.datatype(static_cast<int>(random.pick(0, 2)));
    const Region region{base + 8 * random.pick(0, element->size / 8 - 1), random.pick(1, 12),
                        type.get()};
    Address expected = 0;
    for_each_piece(region, [&](Range piece) {
      for (Address at = piece.begin; at < piece.end; at += 8)
        if (expected == 0 && declared.bytes.contains(at) && declared.leaf_at(at).type != real8)
          expected = at;
    });
    const std::optional<Misfit> misfit = first_misfit(region, declared);
    BOOST_TEST((misfit ? misfit->address : 0) == expected, "seed " << seed);
    if (expected != 0)
      BOOST_TEST(agreeing_copies(*type, region.origin, declared) < region.count, "seed " << seed);
    agreeing += expected == 0 ? 1 : 0;
  }
  BOOST_TEST((agreeing > 400 && agreeing < 1800), agreeing);
}

}  // namespace
}  // namespace mpisan
