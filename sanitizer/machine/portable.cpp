#include <unwind.h>

#include "sanitizer/machine/hash_kernel.h"
#include "sanitizer/machine/machine.h"

namespace mpisan::machine {
namespace {

using Visitor = FunctionRef<bool(const Frame& frame, bool was_interrupted)>;

_Unwind_Reason_Code visit_context(_Unwind_Context* context, void* visit) {
  int was_interrupted = 0;
  const auto resume = static_cast<Address>(_Unwind_GetIPInfo(context, &was_interrupted));
  // The unwinder still holds the callee's CFA, which is this frame's stack pointer.
  const Frame frame{Site{resume + was_interrupted}, static_cast<Address>(_Unwind_GetCFA(context))};
  const bool goes_on = resume != 0 && (*static_cast<Visitor*>(visit))(frame, was_interrupted != 0);
  return goes_on ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

// From here outwards, until `visit` returns false.
void for_each_frame(Visitor visit) { _Unwind_Backtrace(visit_context, &visit); }

}  // namespace

const int stack_pointer = -1;
const std::array<int, preserved_count> preserved{-1, -1, -1, -1, -1, -1};

std::optional<Frame> unwind(const Frame& frame) {
  std::optional<Frame> caller;
  bool has_arrived = false;
  for_each_frame([&](const Frame& current, bool /*was_interrupted*/) {
    if (has_arrived) caller = current;
    has_arrived = current.site == frame.site && current.stack_pointer == frame.stack_pointer;
    return !caller && frame.site;
  });
  return caller;
}

Frame interrupted_frame(const ucontext_t& /*context*/) {
  Frame interrupted;
  for_each_frame([&](const Frame& current, bool was_interrupted) {
    if (was_interrupted) interrupted = current;
    return !was_interrupted;
  });
  return interrupted;
}

// They are somewhere among these words.
std::span<const Address> general_registers(const ucontext_t& context) {
  return {reinterpret_cast<const Address*>(&context.uc_mcontext),
          sizeof context.uc_mcontext / sizeof(Address)};
}

void with_snapshot(FunctionRef<void(const Snapshot&)> use) { use({}); }

std::uint64_t hash(const void* bytes, std::size_t size) { return portable_hash(bytes, size); }

}  // namespace mpisan::machine
