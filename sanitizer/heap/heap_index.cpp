#include "sanitizer/heap/heap_index.h"

#include <array>
#include <atomic>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/sparse_array.h"

namespace mpisan::heap {
namespace {

// Allocation sites are few, so a block stores a small number for its own. 0 is "unknown".
class SiteNumbers {
 public:
  std::uint16_t number_of(Site site) {
    if (!site) return 0;
    const std::size_t home = spread(site.return_address, bits);
    for (std::size_t index = home + 1; index <= home + probes; ++index) {
      Address seen = sites_[index].load(std::memory_order_relaxed);
      if (seen == 0 && sites_[index].compare_exchange_strong(seen, site.return_address)) {
        seen = site.return_address;
      }
      if (seen == site.return_address) return index;
    }
    return 0;
  }

  Site site_of(std::uint16_t number) const { return {sites_[number].load()}; }

 private:
  static constexpr int bits = 14;
  static constexpr std::size_t probes = 8;
  std::array<std::atomic<Address>, (1 << bits) + probes> sites_{};
};

constinit SiteNumbers site_numbers;

// Holds the blocks from one cell long up to 16, each under the cell where it starts. No two of them
// can start in one cell, so a block costs one entry whatever its size, and a search looks back at
// most 16 cells.
template <class Word, int cell_bits>
class Level {
 public:
  static constexpr Offset size_limit = Offset{16} << cell_bits;

  void add(Range bytes, Site site) {
    Entry* entry = entries_.find_or_make(cell_of(bytes.begin));
    if (entry == nullptr) return;
    const auto start = static_cast<std::uint64_t>(bytes.begin % cell_size / unit);
    const auto size = static_cast<std::uint64_t>(bytes.size());
    entry->site = site_numbers.number_of(site);
    entry->geometry.store(size << size_shift | start << start_shift | live, relaxed);
  }

  std::optional<Block> remove(Address begin) {
    Entry* entry = entries_.find(cell_of(begin));
    const Word geometry = entry == nullptr ? 0 : entry->geometry.load(relaxed);
    const Range bytes = decode(geometry, cell_of(begin));
    if (geometry == 0 || bytes.begin != begin) return std::nullopt;
    entry->geometry.store(0, relaxed);
    return Block{bytes, site_numbers.site_of(entry->site), (geometry & lent) != 0};
  }

  // The block that holds `address` and starts within `reach` cells before it.
  std::optional<Range> find(Address address, std::uint64_t reach) const {
    const std::uint64_t last = cell_of(address);
    const Entry* entry = nullptr;
    for (std::uint64_t back = 0; back <= std::min(reach, last); ++back) {
      const std::uint64_t cell = last - back;
      if (back == 0 || (cell + 1) % Entries::leaf_size == 0) {
        entry = entries_.find(cell);
      } else {
        --entry;
      }
      if (entry == nullptr) {
        back += cell % Entries::leaf_size;
        continue;
      }
      const Word geometry = entry->geometry.load(relaxed);
      if (geometry == 0) continue;
      const Range bytes = decode(geometry, cell);
      if (bytes.contains(address) || bytes.begin == address) return bytes;
      if (bytes.begin < address) break;
    }
    return std::nullopt;
  }

  bool holds(Range block) const {
    const Entry* entry = entries_.find(cell_of(block.begin));
    const Word geometry = entry == nullptr ? 0 : entry->geometry.load(relaxed);
    return geometry != 0 && decode(geometry, cell_of(block.begin)) == block;
  }

  Site allocated_at(Range block) const {
    return holds(block) ? site_numbers.site_of(entries_.find(cell_of(block.begin))->site) : Site{};
  }

  Address word_of(Range block) const {
    return address_of(entries_.find(cell_of(block.begin))) & -Offset{sizeof(Address)};
  }

  void mark_lent(Range block) {
    Entry* entry = entries_.find(cell_of(block.begin));
    if (entry != nullptr && (entry->geometry.load(relaxed) & (live | lent)) == live) {
      entry->geometry.fetch_or(lent, relaxed);
    }
  }

 private:
  struct Entry {
    std::atomic<Word> geometry;  // Size, start within the cell and two flags; 0 for no block.
    std::uint16_t site;
  };
  using Entries = SparseArray<Entry, address_bits - cell_bits>;

  static constexpr auto relaxed = std::memory_order_relaxed;
  static constexpr Offset cell_size = Offset{1} << cell_bits;
  static constexpr Offset unit = 8;
  static constexpr Word live = 1;
  static constexpr Word lent = 2;
  static constexpr int start_shift = 2;
  static constexpr int size_shift = start_shift + cell_bits - 3;

  static std::uint64_t cell_of(Address address) {
    return static_cast<std::uint64_t>(address) >> cell_bits;
  }

  static Range decode(Word geometry, std::uint64_t cell) {
    const auto start = static_cast<Offset>((geometry >> start_shift) % (cell_size / unit));
    return Range::sized(static_cast<Address>(cell << cell_bits) + start * unit,
                        static_cast<Offset>(geometry >> size_shift));
  }

  Entries entries_;
};

// The first level also takes blocks shorter than its cell. glibc starts them 32 bytes apart; with
// a denser allocator one displaces another, which becomes unknown.
constinit Level<std::uint16_t, 5> tiny;
constinit Level<std::uint64_t, 9> small;
constinit Level<std::uint64_t, 13> medium;
constinit Level<std::uint64_t, 17> large;
constinit Level<std::uint64_t, 21> huge;
// The last level has no upper limit, so a search looks back as far as the longest block reaches.
constexpr int giant_cell_bits = 25;
constexpr Offset largest_indexed = Offset{1} << 40;
constinit Level<std::uint64_t, giant_cell_bits> giant;
constinit std::atomic<std::uint64_t> giant_reach{0};

template <class Action>
auto with_level(Range block, const Action& action) {
  if (block.size() < decltype(tiny)::size_limit) return action(tiny);
  if (block.size() < decltype(small)::size_limit) return action(small);
  if (block.size() < decltype(medium)::size_limit) return action(medium);
  if (block.size() < decltype(large)::size_limit) return action(large);
  if (block.size() < decltype(huge)::size_limit) return action(huge);
  return action(giant);
}

template <class Search>
auto first_answer(const Search& search) {
  auto found = search(tiny);
  if (!found) found = search(small);
  if (!found) found = search(medium);
  if (!found) found = search(large);
  if (!found) found = search(huge);
  if (!found) found = search(giant);
  return found;
}

// Complemented, so that a leak checker does not take them for pointers that keep a block alive.
struct RecentBlocks {
  std::array<Range, 8> hidden{};
  unsigned next = 0;
};
constinit thread_local RecentBlocks recent;

Range complement(Range range) { return {~range.begin, ~range.end}; }

}  // namespace

void add(Range bytes, Site allocated_at) {
  if (bytes.begin % 8 != 0 || bytes.size() >= largest_indexed) return;
  if (bytes.size() >= decltype(huge)::size_limit) {
    const std::uint64_t reach = (bytes.size() >> giant_cell_bits) + 1;
    std::uint64_t known = giant_reach.load();
    while (known < reach && !giant_reach.compare_exchange_weak(known, reach)) {
    }
  }
  with_level(bytes, [&](auto& level) { level.add(bytes, allocated_at); });
}

std::optional<Block> remove(Address begin) {
  ++removals;
  return first_answer([&](auto& level) { return level.remove(begin); });
}

Range find_recent(Address address) {
  for (Range& hidden : recent.hidden) {
    const Range block = complement(hidden);
    if (!block.contains(address)) continue;
    if (with_level(block, [&](auto& level) { return level.holds(block); })) return block;
    hidden = {};
  }
  return {};
}

std::optional<Range> find(Address address) {
  // Most buffers start where their block does, which takes no looking back.
  auto found = first_answer([&](auto& level) { return level.find(address, 0); });
  if (!found) found = first_answer([&](auto& level) { return level.find(address, 16); });
  if (!found) found = giant.find(address, giant_reach.load(std::memory_order_relaxed));
  if (found) recent.hidden[recent.next++ % recent.hidden.size()] = complement(*found);
  return found;
}

std::optional<Range> find_just_before(Address address) {
  constexpr Offset header_size = 8;
  constexpr Offset smallest_page = 4096;
  if (!blocks_have_headers) return std::nullopt;
  auto block = find(address - 1);
  if (!block) block = find(address - header_size);
  // One that has a mapping of its own may end where another mapping begins.
  return block && block->end % smallest_page != 0 ? block : std::nullopt;
}

Address word_of(Range block) {
  return with_level(block, [&](auto& level) { return level.word_of(block); });
}

Site allocated_at(Range block) {
  return with_level(block, [&](auto& level) { return level.allocated_at(block); });
}

void mark_lent(Range block) {
  with_level(block, [&](auto& level) { level.mark_lent(block); });
}

}  // namespace mpisan::heap
