#pragma once

#include <optional>
#include <vector>

#include "sanitizer/typemap/typemap.h"

// Reads and writes memcheck's validity bits. A client request costs as much as twenty blocks'
// worth of plain loads, so bytes are folded together and memcheck is asked about the result.
namespace mpisan::memcheck {

bool is_defined(const Region& region);
std::optional<Address> first_undefined(Range bytes);
void define(const Region& region, Offset size);

// The validity bits of a region, which marking it inaccessible destroys.
class SavedValidity {
 public:
  explicit SavedValidity(const Region& region);
  // Makes the region accessible again, and as valid as it was.
  void restore(const Region& region) const;

 private:
  enum class State : std::uint8_t { defined, undefined, mixed };
  static State state_of(const Region& region);

  State whole_ = State::defined;
  std::vector<State> chunks_;       // If the whole is mixed.
  std::vector<std::uint8_t> bits_;  // Of the mixed chunks.
};

}  // namespace mpisan::memcheck
