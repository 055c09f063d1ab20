#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/site.h"

// All that depends on the processor. x86_64.cpp knows its registers; portable.cpp knows none, and
// asks the compiler's unwinder, which is slower.
namespace mpisan::machine {

// Registers go by their DWARF numbers, or by -1 where they are not known.
inline constexpr std::size_t preserved_count = 6;
extern const int stack_pointer;
// The registers that a call preserves, the frame pointer first.
extern const std::array<int, preserved_count> preserved;

// The caller of a live frame whose end cannot be worked out from those registers.
std::optional<Frame> unwind(const Frame& frame);

// In a signal handler: where the signal arrived, and the values that the program was working on.
// A site lies just after the start of its instruction, or further on.
Frame interrupted_frame(const ucontext_t& context);
std::span<const Address> general_registers(const ucontext_t& context);

struct Snapshot {
  std::array<Address, preserved_count> preserved_values;
  Address stack_pointer;
  Address program_counter;
};

// Gives `use` the registers of a frame that lasts for as long as it runs, or zeros.
void with_snapshot(FunctionRef<void(const Snapshot&)> use);

// XXH3, with the widest vectors that the processor has.
std::uint64_t hash(const void* bytes, std::size_t size);

}  // namespace mpisan::machine
