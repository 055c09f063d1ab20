// The extent oracle against the real library.

#include <array>
#include <boost/test/unit_test.hpp>

#include "runtime/datatypes/datatypes.h"
#include "sanitizer/extent/extent_check.h"
#include "sanitizer/typemap/text.h"
#include "tests/datatypes/library.h"

namespace {
MPI_Datatype misreported_type = MPI_DATATYPE_NULL;
MPI_Aint misreported_extent = 0;
}  // namespace

// A shim over the library, which can give one datatype the extent that an old library gave it.
extern "C" int PMPI_Type_get_extent(MPI_Datatype type, MPI_Aint* lower_bound, MPI_Aint* extent) {
  const int status = MPI_Type_get_extent(type, lower_bound, extent);
  if (type == misreported_type) *extent = misreported_extent;
  return status;
}

namespace mpisan::samples {
namespace {

using Opinion = ExtentReview::Opinion;

Bounds bounds_of(const Opinion& opinion) { return {opinion.lower_bound, opinion.extent()}; }

Bounds modelled_bounds(const Typemap& type) {
  return bounds_of(is_open_mpi ? type.review.open_mpi : type.review.mpich);
}

std::optional<Finding> check(MPI_Datatype type, Count count, bool steps_by_extent = false) {
  const Transfer transfer{.region = {0, count, &typemap_of(type)},
                          .argument = "buf",
                          .steps_by_extent = steps_by_extent};
  const Typemap* disputed = disputed_datatype(transfer);
  if (disputed == nullptr) return std::nullopt;
  return describe_dispute(transfer, *disputed);
}

std::string note(const Finding& finding, std::string_view label) {
  for (const Note& note : finding.notes)
    if (note.label == label) return note.text;
  return "";
}

MPI_Datatype pixel(Workshop& workshop) {
  return workshop.structure(
      {{workshop.resized(MPI_UNSIGNED_SHORT, 2), 0}, {workshop.resized(MPI_UNSIGNED_CHAR, 1), 2}});
}

BOOST_AUTO_TEST_CASE(the_model_of_this_library_predicts_its_bounds) {
  for (int seed = 0; seed < 20000; ++seed) {
    Dice dice{seed};
    Workshop workshop;
    const TypemapPtr type =
        find_datatype(workshop.random(dice, dice.roll(1, 3), true)).state.typemap;
    BOOST_TEST_REQUIRE(type != nullptr, "seed " << seed);
    const Bounds modelled = modelled_bounds(*type);
    BOOST_TEST((modelled == type->bounds),
               "seed " << seed << ": " << to_text(*type) << " has extent " << type->bounds.extent
                       << " from " << type->bounds.lower_bound << ", not " << modelled.extent
                       << " from " << modelled.lower_bound);
  }
}

BOOST_AUTO_TEST_CASE(known_differences_are_reported_when_a_use_depends_on_them) {
  struct Row {
    MPI_Datatype type;
    Bounds standard, open_mpi, mpich;
    Kind kind = Kind::nonportable_extent;
  };
  Workshop shop;
  const std::array rows{
      Row{pixel(shop), {0, 3}, {0, 3}, {0, 4}},
      Row{shop.structure({{shop.resized(MPI_UNSIGNED_SHORT, 2), 0}, {MPI_UNSIGNED_CHAR, 2}}),
          {0, 2},
          {0, 2},
          {0, 4}},
      Row{shop.structure({{MPI_DOUBLE, 0}, {shop.resized(MPI_INT, 4), 8}}),
          {8, 4},
          {8, 4},
          {0, 16}},
      Row{shop.make(MPI_Type_create_hvector, 2, 1, 9, MPI_DOUBLE), {0, 24}, {0, 24}, {0, 17}},
      Row{shop.structure({{MPI_DOUBLE, 8}, {MPI_CHAR, 16}, {MPI_CHAR, 1}}),
          {1, 16},
          {1, 24},
          {1, 16}},
      Row{shop.structure({{MPI_INT, 0}, {shop.make(MPI_Type_contiguous, 0, MPI_INT), 100}}),
          {0, 4},
          {0, 100},
          {0, 100},
          Kind::library_extent}};
  for (const Row& row : rows) {
    const Typemap& type = typemap_of(row.type);
    BOOST_TEST_INFO_SCOPE(to_text(type));
    BOOST_TEST((bounds_of(type.review.standard) == row.standard));
    BOOST_TEST((bounds_of(type.review.open_mpi) == row.open_mpi));
    BOOST_TEST((bounds_of(type.review.mpich) == row.mpich));
    BOOST_TEST((type.bounds == modelled_bounds(type)));
    BOOST_TEST(!check(row.type, 1));
    BOOST_TEST((check(row.type, 2).value().kind == row.kind));
    BOOST_TEST((check(row.type, 1, true).value().severity == Severity::warning));
    BOOST_TEST(!check(shop.resized(row.type, 128), 2));
  }
}

BOOST_AUTO_TEST_CASE(the_report_shows_each_value_and_the_call_that_settles_it) {
  Workshop workshop;
  const Finding finding = check(pixel(workshop), 5).value();
  BOOST_TEST(finding.headline == "the datatype's extent is 3 in Open MPI but 4 in MPICH");
  BOOST_TEST(note(finding, "extent").ends_with("3 by the standard, 3 in Open MPI, 4 in MPICH"));
  BOOST_TEST(note(finding, "fix").find("MPI_Type_create_resized(datatype, 0, 4, &resized)") !=
             std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_parent_depends_on_the_extents_that_place_its_data) {
  Workshop shop;
  MPI_Datatype part = pixel(shop);
  const std::array<int, 1> size{4};
  const std::array<int, 1> one{1};
  for (MPI_Datatype parent :
       {shop.make(MPI_Type_contiguous, 2, part), shop.make(MPI_Type_vector, 2, 1, 3, part),
        shop.make(MPI_Type_indexed, 1, one.data(), one.data(), part),
        shop.make(MPI_Type_create_subarray, 1, size.data(), one.data(), one.data(), MPI_ORDER_C,
                  part),
        shop.resized(shop.structure({{part, 0, 2}}), 8)})
    BOOST_TEST(note(check(parent, 1).value(), "part") == to_text(typemap_of(part)));

  BOOST_TEST(!check(shop.make(MPI_Type_create_hvector, 2, 1, 4, part), 1));
  BOOST_TEST(!check(shop.resized(shop.structure({{part, 0}, {part, 4}}), 8), 2));
}

BOOST_AUTO_TEST_CASE(a_stride_of_minus_one_is_reported_where_it_is_ignored) {
  Workshop workshop;
  MPI_Datatype backwards = workshop.make(MPI_Type_vector, 3, 1, -1, MPI_CHAR);
  const Typemap& type = typemap_of(backwards);
  BOOST_TEST((bounds_of(type.review.standard) == Bounds{-2, 3}));
  const std::optional<Finding> finding = check(backwards, 1);
  BOOST_TEST(finding.has_value() == (type.bounds.lower_bound != -2));
  BOOST_TEST((!finding || finding->kind == Kind::library_extent));
}

BOOST_AUTO_TEST_CASE(old_open_mpi_darray_extents_contradict_the_standard) {
  const std::array<MPI_Aint, 4> old_extents{800, 824, 1040, 1064};
  const std::array sizes{10, 10};
  const std::array cyclic{MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_CYCLIC};
  const std::array blocks{3, 3};
  const std::array grid{2, 2};
  for (int rank = 0; rank < 4; ++rank) {
    Workshop workshop;
    const auto share = [&] {
      return workshop.make(MPI_Type_create_darray, 4, rank, 2, sizes.data(), cyclic.data(),
                           blocks.data(), grid.data(), MPI_ORDER_FORTRAN, MPI_DOUBLE);
    };
    BOOST_TEST(!check(share(), 2));
    misreported_type = share();
    misreported_extent = old_extents[rank];
    BOOST_TEST(!check(misreported_type, 1));
    const std::optional<Finding> finding = check(misreported_type, 2);
    misreported_type = MPI_DATATYPE_NULL;
    BOOST_TEST_REQUIRE(finding.has_value() == (rank > 0));
    if (rank == 0) continue;
    BOOST_TEST((finding->kind == Kind::library_extent));
    BOOST_TEST(finding->headline.ends_with(std::to_string(old_extents[rank]) +
                                           ", but the standard says 800"));
    BOOST_TEST(note(*finding, "fix").find("(datatype, 0, 800, ") != std::string::npos);
  }
}

// Lays out a struct as a C compiler would, and describes it member by member.
MPI_Datatype ordinary_struct(Workshop& workshop, Dice& dice, int depth) {
  const std::array basics{MPI_CHAR,      MPI_SHORT,       MPI_INT,
                          MPI_DOUBLE,    MPI_LONG_DOUBLE, MPI_C_DOUBLE_COMPLEX,
                          MPI_DOUBLE_INT};
  std::vector<Member> members(dice.roll(1, 5));
  Offset end = 0;
  for (Member& member : members) {
    member.type = depth > 0 && dice.one_in(3) ? ordinary_struct(workshop, dice, depth - 1)
                                              : basics[dice.roll(0, basics.size() - 1)];
    const Typemap& type = typemap_of(member.type);
    member.length = dice.roll(1, 3);
    member.displacement = end + (-end & (type.alignment.modulus - 1));
    end = member.displacement + member.length * type.bounds.extent;
  }
  return workshop.structure(members);
}

BOOST_AUTO_TEST_CASE(ordinary_structs_are_never_in_dispute) {
  for (int seed = 0; seed < 500; ++seed) {
    Dice dice{seed};
    Workshop workshop;
    MPI_Datatype type = ordinary_struct(workshop, dice, 2);
    BOOST_TEST(!check(workshop.make(MPI_Type_vector, 3, 2, 5, type), 2), "seed " << seed);
  }
}

}  // namespace
}  // namespace mpisan::samples
