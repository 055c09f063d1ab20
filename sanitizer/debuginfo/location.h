#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "sanitizer/debuginfo/die.h"
#include "sanitizer/stack/activation.h"

namespace mpisan {

// Safe reads for one search. It keeps what it has read, and gives up after a fixed amount.
class MemoryReader {
 public:
  std::optional<Address> read(Address address, Offset size = sizeof(Address));

 private:
  static constexpr Offset chunk_size = 512;
  static constexpr std::size_t max_chunks = 1024;
  using Chunk = std::array<unsigned char, chunk_size>;

  const Chunk* chunk_at(Address start);

  std::map<Address, std::optional<Chunk>> chunks_;
};

// Where a variable is: in memory, or word by word in registers and elsewhere.
struct Location {
  struct Word {
    Offset offset;
    Address value;
  };

  std::optional<Address> address;
  std::vector<Word> words{};

  bool is_known() const { return address || !words.empty(); }
  Location part_at(Offset offset) const;
  std::optional<Address> word_at(Offset offset, MemoryReader& memory) const;
};

// Evaluates DWARF expressions for one frame, or for a module's statics.
struct Evaluator {
  MemoryReader* memory = nullptr;
  Address bias = 0;
  const Activation* activation = nullptr;
  std::optional<Address> frame_base{};

  Location locate(const Expression& expression) const;

  // An attribute that is a constant, an expression or another variable, such as an array's bound.
  // `object` is the descriptor that the expression may refer to.
  std::optional<Offset> value_of(const Die& die, unsigned attribute, const Location& object) const;
};

// Wraps around, since the operands come from the program's memory or its debug information.
inline Offset wrapping_sum(Offset left, Offset right) {
  return static_cast<Offset>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

}  // namespace mpisan
