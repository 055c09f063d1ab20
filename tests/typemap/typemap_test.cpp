// Particular typemaps: the common shapes, and those too large for anything but arithmetic.

#include <malloc.h>

#include <array>
#include <boost/test/unit_test.hpp>
#include <limits>

#include "sanitizer/typemap/overlap.h"
#include "sanitizer/typemap/text.h"
#include "tests/typemap/samples.h"

namespace mpisan::samples {
namespace {

constexpr Count billion = 1'000'000'000;

std::vector<Run> runs_of(const Region& region, Grain grain = Grain::bytes) {
  std::vector<Run> runs;
  for_each_run(region, grain, [&](const Run& run) {
    runs.push_back(run);
    return runs.size() < 100;
  });
  return runs;
}

TypemapPtr particle() {
  return make_struct(std::array{Field{3, 0, real()}, Field{1, 24, integer()}}, {{0, 32}});
}

// Of a cube with `side` elements each way, the square at `index` across `axis`, less its border.
TypemapPtr face(Count side, int axis, Count index) {
  std::vector<Axis> axes(3, {side, side - 2, 1});
  axes[axis] = {side, 1, index};
  return make_subarray(axes, Order::c, real(), {{0, side * side * side * 8}});
}

BOOST_AUTO_TEST_CASE(a_billion_blocks_cost_what_two_do) {
  const TypemapPtr& element = real();
  const std::size_t before = mallinfo2().uordblks;
  const TypemapPtr column = make_vector(billion, 1, 4, element, {{0, 32 * billion - 24}});
  BOOST_TEST(mallinfo2().uordblks - before < 1024);

  const Region region{0, 1, column.get()};
  BOOST_TEST(runs_of(region).size() == 1);
  BOOST_TEST(first_element_outside(region, {0, 32 * (billion - 5)}).value().ordinal == billion - 5);
  BOOST_TEST(first_element_touching(region, Range::sized(32 * (billion - 7), 1)).value().ordinal ==
             billion - 7);
  BOOST_TEST(!touches(region, Range::sized(32 * (billion - 7) + 8, 24)));
  BOOST_TEST(!shared_byte(region, {8, 1, column.get()}));
  BOOST_TEST(shared_byte(region, {32 * (billion - 1), 1, column.get()}).value() ==
             32 * (billion - 1));
}

BOOST_AUTO_TEST_CASE(transposed_columns_compare_by_arithmetic) {
  constexpr Count side = 1'000'000;
  const TypemapPtr column = make_resized(make_vector(side, 1, side, real(), {}), {0, 8}, {{0, 8}});
  const Region left{0, side / 2, column.get()};
  BOOST_TEST(!shared_byte(left, {8 * side / 2, side / 2, column.get()}));
  BOOST_TEST(shared_byte(left, {8 * side / 2, side / 2 + 1, column.get()}).value() == 8 * side);
  BOOST_TEST(!repeated_byte({0, side, column.get()}));
  BOOST_TEST(repeated_byte({0, side + 1, column.get()}).has_value());
  const Element last =
      first_element_touching(left, Range::sized(8 * (side + side / 2 - 1), 8)).value();
  BOOST_TEST(last.copy == side / 2 - 1);
  BOOST_TEST(last.ordinal == 1);
}

BOOST_AUTO_TEST_CASE(faces_of_a_huge_cube_meet_only_inside) {
  constexpr Count side = 500'000;
  for (int first = 0; first < 3; ++first) {
    for (int second = 0; second < 3; ++second) {
      const TypemapPtr inner = face(side, first, side - 2);
      const TypemapPtr ghost = face(side, second, side - 1);
      const TypemapPtr crossing = face(side, second, side - 2);
      BOOST_TEST(!shared_byte({0, 1, inner.get()}, {0, 1, ghost.get()}));
      BOOST_TEST(shared_byte({0, 1, inner.get()}, {0, 1, crossing.get()}).has_value());
    }
  }
}

BOOST_AUTO_TEST_CASE(runs_coalesce) {
  const TypemapPtr type = particle();
  const std::vector<Run> runs = runs_of({64, billion, type.get()});
  BOOST_TEST_REQUIRE(runs.size() == 1);
  BOOST_TEST((runs[0].length == 28 && runs[0].stride == 32 && runs[0].repeats == billion));
  BOOST_TEST(runs_of({64, 1, type.get()}, Grain::elements).size() == 2);

  const TypemapPtr wall = make_subarray({{64, 64, 0}, {64, 64, 0}, {64, 1, 3}}, Order::c, real(),
                                        {{0, 64 * 64 * 64 * 8}});
  BOOST_TEST(runs_of({0, 2, wall.get()}).size() == 1);
}

BOOST_AUTO_TEST_CASE(a_million_shuffled_blocks_are_searched_by_address) {
  constexpr Count count = 1'000'000;
  const auto shuffled = [](Count index) { return Slot{1, 2 * (index * 7919 % count)}; };
  const TypemapPtr type = make_indexed(Combiner::indexed, count, shuffled, real(), {});
  const Region region{0, 1, type.get()};
  int wrong = 0;
  for (Count slot = 0; slot < 2 * count; slot += 11)
    wrong += touches(region, Range::sized(8 * slot, 8)) == (slot % 2 == 0) ? 0 : 1;
  BOOST_TEST(wrong == 0);
  BOOST_TEST(!repeated_byte(region));

  const TypemapPtr twice = make_indexed(Combiner::indexed, count + 1, shuffled, real(), {});
  BOOST_TEST(repeated_byte({0, 1, twice.get()}).value() == 0);
}

BOOST_AUTO_TEST_CASE(nesting_works_up_to_its_limit) {
  TypemapPtr type = integer();
  for (Offset level = 1; level <= nesting_limit; ++level)
    type = make_struct(std::array{Field{1, 0, type}, Field{1, 8 * level, character()}},
                       {{0, 8 * level + 4}});
  const Region region{0, 1, type.get()};
  BOOST_TEST(walked_bytes(region).size() == 4 + nesting_limit);
  BOOST_TEST(first_element_touching(region, {8, 9}).value().ordinal == 1);
  BOOST_TEST(to_text(*type).size() < 400);
  BOOST_TEST(!make_dup(type, {}));
}

BOOST_AUTO_TEST_CASE(shared_subtrees_are_not_expanded) {
  constexpr int levels = 50;
  TypemapPtr type = particle();
  for (int level = 0; level < levels; ++level) {
    const Offset half = type->bounds.extent;
    type = make_struct(std::array{Field{1, half, type}, Field{1, 0, type}}, {{0, 2 * half}});
  }
  const Region region{0, 1, type.get()};
  BOOST_TEST(type->elements == Count{4} << levels);
  BOOST_TEST(first_element_touching(region, {24, 25}).value().ordinal == type->elements - 1);
  BOOST_TEST(!repeated_byte(region));
  BOOST_TEST(!shared_byte(region, {28, 1, integer().get()}));
  BOOST_TEST(to_text(*type).size() < 400);
  Count parts = 0;
  for_each_explicit_part(region, [&](const Part&) {
    ++parts;
    return Verdict::split;
  });
  BOOST_TEST(parts < 2'000'000);
}

BOOST_AUTO_TEST_CASE(what_overflows_is_not_mirrored) {
  constexpr Count most = std::numeric_limits<Count>::max();
  BOOST_TEST(!make_contiguous(most / 4, real(), {}));
  BOOST_TEST(!make_vector(2, 1, most / 4, real(), {}));
  BOOST_TEST(!make_hvector(4, 1, most / 2, real(), {}));
  BOOST_TEST(!make_hvector(most / 4, 1, 0, real(), {}));
  BOOST_TEST(!make_struct(std::array{Field{1, most - 4, real()}}, {}));
  BOOST_TEST(!make_struct(std::array{Field{1, -most, real()}, Field{1, 8, real()}}, {}));
  BOOST_TEST(!make_subarray({{billion * billion, 1, 0}, {billion, 1, 0}}, Order::c, real(), {}));
  BOOST_TEST(!make_contiguous(-1, real(), {}));
  BOOST_TEST(!make_contiguous(1, nullptr, {}));
  BOOST_TEST(make_contiguous(most / 8, real(), {})->size == most - 7);
}

BOOST_AUTO_TEST_CASE(an_explicit_block_spans_all_its_instances) {
  const TypemapPtr type = make_hvector(3, 1, 100, particle(), {{0, 1000}});
  std::vector<Range> spans;
  for_each_explicit_part({0, 2, type.get()}, [&](const Part& part) {
    spans.push_back(part.span);
    return Verdict::split;
  });
  BOOST_TEST((spans == std::vector<Range>{{0, 1228}, {0, 1224}, {24, 1228}}));
}

BOOST_AUTO_TEST_CASE(signatures_tell_order_and_length_and_never_vary) {
  const Signature an_int = integer()->signature;
  const Signature a_double = real()->signature;
  BOOST_TEST(an_int.followed_by(a_double).hash != a_double.followed_by(an_int).hash);
  BOOST_TEST(an_int.repeated(2).hash != an_int.repeated(3).hash);
  BOOST_TEST(particle()->signature.hash == 0x1488994adffd0a27U);
}

BOOST_AUTO_TEST_CASE(text_reads_like_the_constructors) {
  BOOST_TEST(to_text(*particle()) == "struct{3 x MPI_DOUBLE @0, MPI_INT @24}");
  BOOST_TEST(to_text(*make_resized(make_vector(4, 1, 6, real(), {}), {0, 8}, {})) ==
             "resized(vector(4, 1, 6, MPI_DOUBLE), 0, 8)");
  BOOST_TEST(
      to_text(*face(6, 0, 5)) ==
      "subarray(sizes {6, 6, 6}, subsizes {1, 4, 4}, starts {5, 1, 1}, C order, MPI_DOUBLE)");
  const Axis cyclic{
      .size = 10, .distribution = Distribution::cyclic, .block_length = 3, .processes = 2};
  BOOST_TEST(
      to_text(*make_darray(1, {cyclic, {.size = 4}}, Order::fortran, real(), {})) ==
      "darray(rank 1 of {2, 1}, sizes {10, 4}, {cyclic(3), none}, Fortran order, MPI_DOUBLE)");
  const auto slot_at = [](Count index) { return Slot{2, 3 * index}; };
  BOOST_TEST(to_text(*make_indexed(Combiner::indexed, 100, slot_at, integer(), {})) ==
             "indexed({2 @0, 2 @3, 2 @6, 2 @9, 2 @12, 2 @15, 2 @18, 2 @21, ... 92 more}, MPI_INT)");
}

}  // namespace
}  // namespace mpisan::samples
