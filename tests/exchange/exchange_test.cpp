#include <boost/test/unit_test.hpp>

#include "sanitizer/exchange/description.h"
#include "tests/typemap/samples.h"

namespace mpisan {
namespace {

Outline row_of(const char* name, Representation representation, Offset size) {
  return {{{name, representation, size, 1}}};
}

}  // namespace

// The oracle flattens both datatypes. The sample's three basic types all differ in representation.
BOOST_AUTO_TEST_CASE(the_first_difference_is_that_of_the_flattened_signatures) {
  int differences = 0;
  for (int seed = 0; seed < 500; ++seed) {
    samples::Dice dice(seed);
    const TypemapPtr sent = samples::random_typemap(dice, 3);
    const TypemapPtr received = dice.one_in(4) ? sent : samples::random_typemap(dice, 3);
    if (sent->size == 0 || received->size == 0) continue;
    const std::vector<Element> left = samples::flatten({0, 2, sent.get()});
    const std::vector<Element> right = samples::flatten({0, 2, received.get()});
    const auto [mismatch, other] = std::mismatch(
        left.begin(), left.end(), right.begin(), right.end(),
        [](const Element& one, const Element& two) { return one.type->name == two.type->name; });
    const bool differs = mismatch != left.end() && other != right.end();

    const Outline told = Description::decode(Description::of({}, sent.get()).encode()).outline;
    const Outline own = outline_of(*received);
    const auto found = first_difference(told, own, 2 * std::min(sent->size, received->size));
    BOOST_TEST_CONTEXT("seed " << seed) {
      if (found || (told.repeats && own.repeats)) BOOST_TEST_REQUIRE(found.has_value() == differs);
      if (found) BOOST_TEST(found->element == mismatch - left.begin());
    }
    differences += found ? 1 : 0;
  }
  BOOST_TEST(differences > 50);
}

BOOST_AUTO_TEST_CASE(types_are_compared_by_representation) {
  using enum Representation;
  const Outline longs = row_of("MPI_LONG", signed_integer, 8);
  const Outline doubles = row_of("MPI_DOUBLE", floating, 8);
  constexpr Offset length = Offset{1} << 60;
  BOOST_TEST(!first_difference(longs, row_of("MPI_INT64_T", signed_integer, 8), length));
  BOOST_TEST(!first_difference(doubles, row_of("MPI_DOUBLE_COMPLEX", complex, 16), length));
  BOOST_TEST(!first_difference(doubles, row_of("MPI_PACKED", bytes, 1), length));
  BOOST_TEST(!first_difference(longs, doubles, 0));
  BOOST_TEST(!first_difference(longs, doubles, length).value().is_only_signedness);
  BOOST_TEST(first_difference(longs, row_of("MPI_UINT64_T", unsigned_integer, 8), length)
                 .value()
                 .is_only_signedness);
}

}  // namespace mpisan
