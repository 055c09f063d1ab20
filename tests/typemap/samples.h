#pragma once

#include <random>
#include <vector>

#include "sanitizer/typemap/build.h"
#include "sanitizer/typemap/walk.h"

// Typemaps made without an MPI library, and the slow but obvious model to hold them against.
namespace mpisan::samples {

const TypemapPtr& character();
const TypemapPtr& integer();
const TypemapPtr& real();  // Of 8 bytes.

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  // From `low` to `high`, both included.
  int roll(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int chances) { return roll(1, chances) == 1; }

 private:
  std::mt19937 engine_;
};

// Nested up to `depth` deep, with negative strides and extents, empty parts and overlaps.
TypemapPtr random_typemap(Dice& dice, int depth);

// Every basic element, in packing order.
std::vector<Element> flatten(const Region& region);

// Every byte, in packing order.
std::vector<Address> bytes_of(const Region& region);

// The same, as for_each_run() visits them.
std::vector<Address> walked_bytes(const Region& region, Grain grain = Grain::bytes);

}  // namespace mpisan::samples
