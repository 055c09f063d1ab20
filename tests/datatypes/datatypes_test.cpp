// Mirrored datatypes against the real library.

#include <array>
#include <boost/test/unit_test.hpp>
#include <complex>

#include "runtime/datatypes/datatypes.h"
#include "runtime/datatypes/mirror.h"
#include "sanitizer/typemap/text.h"
#include "tests/datatypes/library.h"

namespace mpisan::samples {
namespace {

bool packs_the_walked_bytes(MPI_Datatype handle, int count, Dice& dice) {
  const Typemap& type = typemap_of(handle);
  const Range span = type.span_of(count).value();
  std::vector<unsigned char> memory(span.size());
  const int salt = dice.roll(0, 250);
  for (std::size_t index = 0; index < memory.size(); ++index) memory[index] = (index + salt) % 251;
  const Region region{address_of(memory.data()) - span.begin, count, &type};

  std::vector<unsigned char> walked;
  for (const Address byte : walked_bytes(region))
    walked.push_back(*pointer_to<unsigned char>(byte));
  // Both libraries pack without a header, although the standard does not promise it.
  std::vector<unsigned char> packed(region.size());
  int position = 0;
  MPI_Type_commit(&handle);
  MPI_Pack(pointer_to(region.origin), count, handle, packed.data(), static_cast<int>(packed.size()),
           &position, MPI_COMM_SELF);
  return packed == walked;
}

BOOST_AUTO_TEST_CASE(typemaps_select_what_the_library_packs) {
  for (int seed = 0; seed < 3000; ++seed) {
    Dice dice{seed};
    Workshop workshop;
    MPI_Datatype handle = workshop.random(dice, dice.roll(1, 3), false);
    BOOST_TEST_REQUIRE(find_datatype(handle).state.typemap != nullptr, "seed " << seed);
    BOOST_TEST(packs_the_walked_bytes(handle, dice.roll(1, 3), dice),
               "seed " << seed << ": " << to_text(typemap_of(handle)));
  }
}

template <class Native>
void expect_basic(MPI_Datatype handle, std::string_view name, Representation representation) {
  const DatatypeState& state = find_datatype(handle).state;
  const Primitive& primitive = state.typemap->primitive;
  BOOST_TEST_CONTEXT(name) {
    BOOST_TEST((state.predefined && state.committed));
    BOOST_TEST(primitive.name == name);
    BOOST_TEST((primitive.representation == representation));
    BOOST_TEST(primitive.size == Offset{sizeof(Native)});
    BOOST_TEST(primitive.alignment == Offset{alignof(Native)});
  }
}

BOOST_AUTO_TEST_CASE(predefined_types_are_like_the_compilers) {
  using enum Representation;
  expect_basic<char>(MPI_PACKED, "MPI_PACKED", bytes);
  expect_basic<char>(MPI_CHARACTER, "MPI_CHARACTER", character);
  expect_basic<long long>(MPI_LONG_LONG_INT, "MPI_LONG_LONG", signed_integer);
  expect_basic<std::uint16_t>(MPI_UINT16_T, "MPI_UINT16_T", unsigned_integer);
  expect_basic<MPI_Aint>(MPI_AINT, "MPI_AINT", signed_integer);
  expect_basic<long double>(MPI_LONG_DOUBLE, "MPI_LONG_DOUBLE", floating);
  expect_basic<double>(MPI_DOUBLE_PRECISION, "MPI_DOUBLE_PRECISION", floating);
  expect_basic<std::complex<float>>(MPI_C_COMPLEX, "MPI_C_FLOAT_COMPLEX", complex);
  expect_basic<std::complex<double>>(MPI_COMPLEX16, "MPI_COMPLEX16", complex);
  expect_basic<bool>(MPI_CXX_BOOL, "MPI_CXX_BOOL", logical);
  expect_basic<MPI_Fint>(MPI_LOGICAL, "MPI_LOGICAL", logical);

  MPI_Datatype f90 = MPI_DATATYPE_NULL;
  MPI_Type_create_f90_integer(15, &f90);
  expect_basic<std::int64_t>(f90, "MPI_INTEGER8", signed_integer);
  MPI_Type_create_f90_complex(6, MPI_UNDEFINED, &f90);
  expect_basic<std::complex<float>>(f90, "MPI_COMPLEX8", complex);
  BOOST_TEST(to_text(typemap_of(f90)) == "f90_complex(6, undefined)");
}

BOOST_AUTO_TEST_CASE(pair_types_have_the_layout_of_their_structs) {
  Dice dice{0};
  for (MPI_Datatype pair :
       {MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_LONG_DOUBLE_INT, MPI_SHORT_INT, MPI_2INT, MPI_LONG_INT,
        MPI_2INTEGER, MPI_2REAL, MPI_2DOUBLE_PRECISION}) {
    BOOST_TEST(typemap_of(pair).size == reported_size(pair));
    BOOST_TEST(packs_the_walked_bytes(pair, 3, dice), to_text(typemap_of(pair)));
  }
}

BOOST_AUTO_TEST_CASE(a_datatype_freed_unseen_is_forgotten) {
  for (int count = 1; count <= 20; ++count) {
    MPI_Datatype handle = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(count, MPI_INT, &handle);
    const DatatypeEntry& entry = find_datatype(handle);
    BOOST_TEST(entry.state.typemap->elements == count);
    MPI_Type_free(&handle);
    BOOST_TEST(!entry.is_live());
  }
}

BOOST_AUTO_TEST_CASE(a_site_gets_its_typemap_again_only_for_the_same_arguments) {
  Workshop workshop;
  const auto mirror = [&](MPI_Datatype old, MPI_Aint extent, Site site) {
    const auto old_type = [&](Count) -> const DatatypeState& { return find_datatype(old).state; };
    return mirror_datatype(workshop.resized(old, extent),
                           {.combiner = Combiner::resized, .bounds = {0, extent}}, old_type, site)
        .typemap;
  };
  const TypemapPtr first = mirror(MPI_INT, 8, {100});
  BOOST_TEST(mirror(MPI_INT, 8, {100}) == first);
  BOOST_TEST(mirror(MPI_INT, 8, {200})->built_at.return_address == 200);
  BOOST_TEST(mirror(MPI_INT, 12, {100})->bounds.extent == 12);
  BOOST_TEST(mirror(MPI_DOUBLE, 12, {100})->size == 8);
  MPI_Datatype list = workshop.structure({{MPI_INT, 0}, {MPI_CHAR, 4}});
  BOOST_TEST(mirror(list, 8, {100}).use_count() == 1);
}

BOOST_AUTO_TEST_CASE(sizes_past_32_bits_are_exact) {
  Workshop workshop;
  MPI_Datatype row = workshop.make(MPI_Type_contiguous, 1 << 30, MPI_DOUBLE);
  const Typemap& type = typemap_of(workshop.make(MPI_Type_vector, 1000, 1, 2, row));
  BOOST_TEST(type.size == Offset{8000} << 30);
  BOOST_TEST(type.true_span.end == Offset{8} * 1999 << 30);
  BOOST_TEST(!type.review.is_disputed);
}

BOOST_AUTO_TEST_CASE(operations_fit_by_the_standards_table) {
  Workshop workshop;
  const auto fits = [](MPI_Op op, MPI_Datatype type, OperationUse use = OperationUse::reduction) {
    return operation_fits(op, find_datatype(type).state, use);
  };
  BOOST_TEST((fits(MPI_SUM, MPI_COMPLEX) && !fits(MPI_MAX, MPI_COMPLEX)));
  BOOST_TEST((fits(MPI_LOR, MPI_INT) && fits(MPI_LOR, MPI_LOGICAL) && !fits(MPI_LOR, MPI_INTEGER)));
  BOOST_TEST((fits(MPI_BOR, MPI_BYTE) && !fits(MPI_SUM, MPI_BYTE) && !fits(MPI_BOR, MPI_DOUBLE)));
  BOOST_TEST(
      (fits(MPI_MAXLOC, MPI_2INT) && !fits(MPI_MAXLOC, MPI_INT) && !fits(MPI_MAX, MPI_2INT)));
  BOOST_TEST((fits(MPI_SUM, MPI_CHAR) && !fits(MPI_SUM, MPI_C_BOOL)));

  constexpr OperationUse accumulation = OperationUse::accumulation;
  MPI_Datatype doubles = workshop.make(MPI_Type_contiguous, 3, MPI_DOUBLE);
  MPI_Datatype mixed = workshop.structure({{MPI_DOUBLE, 0}, {MPI_INT, 8}});
  BOOST_TEST((!fits(MPI_SUM, doubles) && fits(MPI_SUM, doubles, accumulation)));
  BOOST_TEST(!fits(MPI_SUM, mixed, accumulation));
  BOOST_TEST((!fits(MPI_REPLACE, MPI_INT) && fits(MPI_REPLACE, MPI_INT, accumulation)));

  MPI_Op own = MPI_OP_NULL;
  MPI_Op_create([](void*, void*, int*, MPI_Datatype*) {}, 1, &own);
  BOOST_TEST(fits(own, mixed));
  MPI_Op_free(&own);
}

}  // namespace
}  // namespace mpisan::samples
