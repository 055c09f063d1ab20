#include <boost/test/unit_test.hpp>
#include <map>
#include <random>

#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/heap/heap_index.h"

namespace mpisan {
namespace {

// The index never touches the blocks, so made-up addresses serve.
class RandomHeap {
 public:
  explicit RandomHeap(unsigned seed) : random_(seed) {}

  void allocate() {
    const Offset size = below(Offset{1} << below(34));
    const Address begin = base + below(Offset{1} << (6 + below(30))) * 32 + below(2) * 16;
    const auto after = blocks.lower_bound(begin);
    const bool is_free = (after == blocks.end() || after->first >= begin + size + 32) &&
                         (after == blocks.begin() || std::prev(after)->second.end + 32 <= begin);
    if (!is_free) return;
    blocks[begin] = Range::sized(begin, size);
    heap::add(blocks[begin], Site{begin % 1000 + 1});
  }

  Range any_block() { return std::next(blocks.begin(), below(std::ssize(blocks)))->second; }

  Address near(Range block) {
    const Address edge = below(2) == 0 ? block.begin : block.end;
    return below(2) == 0 ? edge + below(5) - 2 : block.begin + below(2 * block.size() + 1);
  }

  std::optional<Range> holder_of(Address address) const {
    const auto after = blocks.upper_bound(address);
    if (after == blocks.begin()) return std::nullopt;
    const Range block = std::prev(after)->second;
    return block.contains(address) || block.begin == address ? std::optional(block) : std::nullopt;
  }

  Offset below(Offset limit) { return static_cast<Offset>(random_() % limit); }

  std::map<Address, Range> blocks;

 private:
  static constexpr Address base = Address{1} << 44;
  std::mt19937_64 random_;
};

BOOST_AUTO_TEST_CASE(heap_index_agrees_with_a_map) {
  RandomHeap model(7);
  for (int step = 0; step < 6000; ++step) {
    model.allocate();
    if (model.blocks.empty()) continue;
    const Range block = model.any_block();
    const Address address = model.near(block);
    const std::optional<Range> holder = model.holder_of(address);
    const Range recent = heap::find_recent(address);
    BOOST_REQUIRE((recent.empty() || recent == holder));
    BOOST_REQUIRE(heap::find(address) == holder);
    if (model.below(3) != 0) continue;
    const bool is_lent = model.below(2) == 0;
    if (is_lent) heap::mark_lent(block);
    const auto removed = heap::remove(block.begin);
    model.blocks.erase(block.begin);
    BOOST_REQUIRE((removed && removed->bytes == block && removed->was_lent == is_lent));
    BOOST_REQUIRE(removed->allocated_at == Site{block.begin % 1000 + 1});
    BOOST_REQUIRE(heap::find_recent(block.begin).empty());
  }
  BOOST_TEST(model.blocks.size() > 100U);
}

BOOST_AUTO_TEST_CASE(held_blocks_are_bounded_and_each_released_once) {
  std::map<Address, int> releases;
  const auto release = [&](Address block) { ++releases[block]; };
  constexpr Offset size = 50'000;
  for (Address block = size; block <= 100 * size; block += size) {
    heap::remember_freed({Range::sized(block, size), {}, {}, true}, release);
    BOOST_REQUIRE(heap::find_freed(block + size - 1)->is_held);
    BOOST_REQUIRE(block - std::ssize(releases) * size <= heap::most_bytes_held);
  }
  heap::release_held(release);
  BOOST_TEST(releases.size() == 100U);
  for (const auto& [block, count] : releases) BOOST_TEST(count == 1);
}

}  // namespace
}  // namespace mpisan
