#include "sanitizer/heap/freed_blocks.h"

#include <array>

namespace mpisan::heap {
namespace {

struct Ring {
  std::array<FreedBlock, 16> blocks{};
  unsigned next = 0;
  Offset bytes_held = 0;

  FreedBlock& from_oldest(unsigned index) { return blocks[(next + index) % blocks.size()]; }

  void let_go(FreedBlock& block, FunctionRef<void(Address)> release) {
    if (!block.is_held) return;
    block.is_held = false;
    bytes_held -= block.bytes.size();
    release(block.bytes.begin);
  }
};

constinit thread_local Ring ring;

}  // namespace

void remember_freed(const FreedBlock& block, FunctionRef<void(Address)> release) {
  ring.let_go(ring.from_oldest(0), release);
  if (block.is_held) ring.bytes_held += block.bytes.size();
  for (unsigned index = 1; ring.bytes_held > most_bytes_held; ++index) {
    ring.let_go(ring.from_oldest(index), release);
  }
  ring.from_oldest(0) = block;
  ++ring.next;
}

std::optional<FreedBlock> find_freed(Address address) {
  for (unsigned index = ring.blocks.size(); index-- > 0;) {
    if (ring.from_oldest(index).bytes.contains(address)) return ring.from_oldest(index);
  }
  return std::nullopt;
}

void forget_freed(Address address) {
  for (FreedBlock& block : ring.blocks) {
    if (!block.is_held && block.bytes.contains(address)) block = {};
  }
}

void release_held(FunctionRef<void(Address)> release) {
  for (FreedBlock& block : ring.blocks) ring.let_go(block, release);
}

}  // namespace mpisan::heap
