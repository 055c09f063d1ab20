// Random typemaps against the list of all their elements. The seed reproduces a failure.

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "sanitizer/typemap/overlap.h"
#include "sanitizer/typemap/text.h"
#include "tests/typemap/samples.h"

namespace mpisan::samples {
namespace {

struct Sample {
  TypemapPtr type;
  Region region;
  std::vector<Element> elements;

  explicit Sample(Dice& dice) : type(random_typemap(dice, dice.roll(1, 4))) {
    while (type->elements > 600) type = random_typemap(dice, 2);
    region = {4096 + 4 * dice.roll(-12, 12), dice.roll(1, 4), type.get()};
    elements = flatten(region);
  }

  std::vector<Address> sorted_bytes() const {
    std::vector<Address> bytes = bytes_of(region);
    std::sort(bytes.begin(), bytes.end());
    return bytes;
  }

  bool is_first_match(const std::optional<Element>& found,
                      FunctionRef<bool(const Element&)> matches) const {
    const auto first = std::find_if(elements.begin(), elements.end(), matches);
    if (first == elements.end()) return !found;
    return found && found->bytes == first->bytes && found->type == first->type &&
           found->copy == first->copy && found->ordinal == first->ordinal &&
           found->member == first->member;
  }
};

void for_each_sample(FunctionRef<void(const Sample&, Dice&)> check) {
  for (int seed = 0; seed < 2000; ++seed) {
    Dice dice{seed};
    const Sample sample{dice};
    BOOST_TEST_CONTEXT("seed " << seed << ": " << to_text(*sample.type)) { check(sample, dice); }
  }
}

BOOST_AUTO_TEST_CASE(summaries_describe_the_elements) {
  for_each_sample([](const Sample& sample, Dice&) {
    const Typemap& type = *sample.type;
    const std::vector<Address> bytes = bytes_of({0, 1, &type});
    BOOST_TEST(type.size == std::ssize(bytes));
    BOOST_TEST(type.elements * sample.region.count == std::ssize(sample.elements));
    if (bytes.empty()) return;
    const auto [lowest, highest] = std::minmax_element(bytes.begin(), bytes.end());
    BOOST_TEST((type.true_span == Range{*lowest, *highest + 1}));
    const auto jumps = [](Address byte, Address next) { return next != byte + 1; };
    BOOST_TEST(type.dense ==
               (std::adjacent_find(bytes.begin(), bytes.end(), jumps) == bytes.end()));
    const auto is_like_first = [&](const Element& element) {
      return element.type == sample.elements.front().type;
    };
    BOOST_TEST((type.uniform != nullptr) ==
               std::all_of(sample.elements.begin(), sample.elements.end(), is_like_first));
  });
}

BOOST_AUTO_TEST_CASE(runs_follow_packing_order) {
  for_each_sample([](const Sample& sample, Dice&) {
    const std::vector<Address> bytes = bytes_of(sample.region);
    BOOST_TEST((walked_bytes(sample.region, Grain::bytes) == bytes));
    BOOST_TEST_REQUIRE((walked_bytes(sample.region, Grain::elements) == bytes));
    auto next = sample.elements.begin();
    BOOST_TEST(for_each_run(sample.region, Grain::elements, [&](const Run& run) {
      for (Count left = run.repeats * run.length / run.element->size; left > 0; --left)
        if ((next++)->type != run.element) return false;
      return true;
    }));
  });
}

BOOST_AUTO_TEST_CASE(searches_find_the_first_match) {
  for_each_sample([](const Sample& sample, Dice& dice) {
    for (int attempt = 0; attempt < 8; ++attempt) {
      const Range few = Range::sized(4096 + dice.roll(-100, 300), dice.roll(1, 8));
      const std::optional<Element> touched = first_element_touching(sample.region, few);
      BOOST_TEST(
          sample.is_first_match(touched, [&](const Element& e) { return e.bytes.overlaps(few); }));
      BOOST_TEST(touches(sample.region, few) == touched.has_value());
    }
    const Range many{4096 - dice.roll(0, 200), 4096 + dice.roll(0, 600)};
    BOOST_TEST(sample.is_first_match(first_element_outside(sample.region, many),
                                     [&](const Element& e) { return !many.contains(e.bytes); }));
    BOOST_TEST(sample.is_first_match(first_misaligned_element(sample.region), [](const Element& e) {
      return e.bytes.begin % e.type->alignment != 0;
    }));
  });
}

BOOST_AUTO_TEST_CASE(shared_bytes_are_found_and_real) {
  int interleaved = 0;
  for_each_sample([&](const Sample& sample, Dice& dice) {
    Sample other{dice};
    if (dice.one_in(2)) other.region.type = sample.region.type;
    const std::vector<Address> first = sample.sorted_bytes();
    const std::vector<Address> second = other.sorted_bytes();
    std::vector<Address> both;
    std::set_intersection(first.begin(), first.end(), second.begin(), second.end(),
                          std::back_inserter(both));
    if (both.empty() && !first.empty() && !second.empty() && first.front() < second.back() &&
        second.front() < first.back())
      ++interleaved;
    for (int asked = 0; asked < 2; ++asked) {
      const std::optional<Address> byte = shared_byte(sample.region, other.region);
      BOOST_TEST((byte ? std::binary_search(both.begin(), both.end(), *byte) : both.empty()));
    }
  });
  BOOST_TEST(interleaved > 100);
}

BOOST_AUTO_TEST_CASE(repeated_bytes_are_found_and_real) {
  for_each_sample([](const Sample& whole, Dice& dice) {
    Sample sample = whole;
    for (int asked = 0; asked < 3; ++asked) {
      sample.region.count = dice.roll(1, 4);
      const std::vector<Address> bytes = sample.sorted_bytes();
      const std::optional<Address> byte = repeated_byte(sample.region);
      BOOST_TEST((byte ? std::count(bytes.begin(), bytes.end(), *byte) > 1
                       : std::adjacent_find(bytes.begin(), bytes.end()) == bytes.end()));
    }
  });
}

BOOST_AUTO_TEST_CASE(signatures_hash_the_sequence_of_types) {
  for_each_sample([](const Sample& sample, Dice&) {
    Signature so_far;
    for (const auto& element : sample.elements)
      so_far = so_far.followed_by(Signature::of(element.type->name));
    BOOST_TEST((sample.type->signature.repeated(sample.region.count) == so_far));
  });
}

BOOST_AUTO_TEST_CASE(explicit_parts_cover_all_data) {
  for_each_sample([](const Sample& sample, Dice&) {
    const std::vector<Address> bytes = sample.sorted_bytes();
    const auto is_data = [&](Address byte) {
      return std::binary_search(bytes.begin(), bytes.end(), byte);
    };
    std::vector<Range> leaves;
    for_each_explicit_part(sample.region, [&](const Part& part) {
      BOOST_TEST((is_data(part.span.begin) && is_data(part.span.end - 1)));
      BOOST_TEST(is_data(bytes_of(part.region).front()));
      if (!part.can_split) leaves.push_back(part.span);
      return Verdict::split;
    });
    BOOST_TEST(std::all_of(sample.elements.begin(), sample.elements.end(), [&](const Element& e) {
      return std::any_of(leaves.begin(), leaves.end(),
                         [&](Range leaf) { return leaf.contains(e.bytes); });
    }));
  });
}

}  // namespace
}  // namespace mpisan::samples
