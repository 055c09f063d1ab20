#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <span>

#include "sanitizer/base/site.h"

#if !defined(__x86_64__)
#error "mpisan knows the registers of x86-64 only: this file is the one to port"
#endif

// The assembler's unconditional jump.
#define MPISAN_JUMP "jmp"

// All that mpisan knows of the processor. Registers go by their DWARF numbers.
namespace mpisan::machine {

inline constexpr int stack_pointer = 7;
inline constexpr int frame_pointer = 6;

// The registers that a call preserves, the frame pointer first: rbp, rbx and r12 to r15.
inline constexpr std::array preserved{frame_pointer, 3, 12, 13, 14, 15};

// Where a call leaves its return address, given the stack pointer before it.
inline Address return_address_slot(Address stack_pointer) { return stack_pointer - 8; }

// Where a signal arrived. A site lies just after the start of its instruction, or further on.
inline Frame interrupted_frame(const ucontext_t& context) {
  const greg_t* registers = context.uc_mcontext.gregs;
  return {Site{registers[REG_RIP] + 1}, registers[REG_RSP], registers[REG_RBP]};
}

inline std::span<const greg_t> general_registers(const ucontext_t& context) {
  return {context.uc_mcontext.gregs, REG_RSP};
}

struct Snapshot {
  std::array<Address, preserved.size()> preserved_values;
  Address stack_pointer;
  Address program_counter;
};

// The registers of the function that this is inlined into.
[[gnu::always_inline]] inline Snapshot snapshot() {
  Snapshot state;
  asm volatile(
      "movq %%rbp, 0(%1)\n movq %%rbx, 8(%1)\n movq %%r12, 16(%1)\n movq %%r13, 24(%1)\n"
      "movq %%r14, 32(%1)\n movq %%r15, 40(%1)\n movq %%rsp, 48(%1)\n"
      "leaq 0(%%rip), %%rax\n movq %%rax, 56(%1)"
      : "=m"(state)
      : "D"(&state)
      : "rax");
  return state;
}

}  // namespace mpisan::machine
