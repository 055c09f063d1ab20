#include "sanitizer/machine/hash_kernel.h"
#include "sanitizer/machine/machine.h"

namespace mpisan::machine {

const int stack_pointer = 7;
// rbp, rbx and r12 to r15.
const std::array<int, preserved_count> preserved{6, 3, 12, 13, 14, 15};

// Compilers describe every frame by rsp or rbp.
std::optional<Frame> unwind(const Frame& /*frame*/) { return std::nullopt; }

Frame interrupted_frame(const ucontext_t& context) {
  const greg_t* registers = context.uc_mcontext.gregs;
  return {Site{registers[REG_RIP] + 1}, registers[REG_RSP], registers[REG_RBP]};
}

std::span<const Address> general_registers(const ucontext_t& context) {
  return {reinterpret_cast<const Address*>(context.uc_mcontext.gregs), REG_RSP};
}

void with_snapshot(FunctionRef<void(const Snapshot&)> use) {
  Snapshot state;
  asm volatile(
      "movq %%rbp, 0(%1)\n movq %%rbx, 8(%1)\n movq %%r12, 16(%1)\n movq %%r13, 24(%1)\n"
      "movq %%r14, 32(%1)\n movq %%r15, 40(%1)\n movq %%rsp, 48(%1)\n"
      "leaq 0(%%rip), %%rax\n movq %%rax, 56(%1)"
      : "=m"(state)
      : "D"(&state)
      : "rax");
  use(state);
}

std::uint64_t hash(const void* bytes, std::size_t size) {
  return __builtin_cpu_supports("avx2") ? avx2_hash(bytes, size) : portable_hash(bytes, size);
}

}  // namespace mpisan::machine
