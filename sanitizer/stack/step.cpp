#include "sanitizer/stack/step.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdlib>
#include <map>
#include <span>
#include <utility>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/base/lock.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

using Base = Step::Place::Base;

Step::Place register_plus(Dwarf_Word number, Dwarf_Word offset) {
  const Base base = std::cmp_equal(number, machine::stack_pointer)  ? Base::stack_pointer
                    : std::cmp_equal(number, machine::preserved[0]) ? Base::frame_pointer
                                                                    : Base::unknown;
  return {base, static_cast<std::int32_t>(offset)};
}

// Compilers and the C library's signal frames need no more than these forms.
Step::Place place_of(std::span<const Dwarf_Op> operations) {
  // libdw starts every register's rule by pushing the CFA, whether it is used or not.
  const bool from_cfa = !operations.empty() && operations[0].atom == DW_OP_call_frame_cfa;
  if (from_cfa) operations = operations.subspan(1);
  if (from_cfa && operations.empty()) return {Base::cfa, 0};
  if (operations.size() != 1) return {};
  const Dwarf_Op& only = operations[0];
  if (from_cfa && only.atom == DW_OP_plus_uconst)
    return {Base::cfa, static_cast<std::int32_t>(only.number)};
  if (only.atom == DW_OP_bregx) return register_plus(only.number, only.number2);
  if (only.atom >= DW_OP_breg0 && only.atom <= DW_OP_breg31)
    return register_plus(only.atom - DW_OP_breg0, only.number);
  return {};
}

// A register without a rule is `unmentioned`. libdw's own defaults are wrong for some.
Step::Place saved_place(Dwarf_Frame* row, int number, Base unmentioned) {
  std::array<Dwarf_Op, 3> storage{};
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_frame_register(row, number, storage.data(), &operations, &count) != 0) return {};
  return count == 0 ? Step::Place{unmentioned, 0} : place_of({operations, count});
}

Step step_of(Dwarf_Frame* row) {
  Step step;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_frame_cfa(row, &operations, &count) != 0 || count == 0) return step;
  step.cfa_is_stored = operations[count - 1].atom == DW_OP_deref;
  step.cfa = place_of({operations, step.cfa_is_stored ? count - 1 : count});
  const int return_register = dwarf_frame_info(row, nullptr, nullptr, &step.is_signal_frame);
  step.return_address = saved_place(row, return_register, Base::unknown);
  for (std::size_t index = 0; index < machine::preserved_count; ++index)
    step.preserved[index] = saved_place(row, machine::preserved[index], Base::unchanged);
  return step;
}

Step read_step(Site site) {
  static Lock lock;
  static Immortal<std::map<const Module*, Dwarf_CFI*>> tables;

  const Address call = site.return_address - 1;
  const Module* module = module_at(call);
  if (module == nullptr) return {};
  const Guard guard(lock);
  const auto [table, is_new] = tables->try_emplace(module);
  if (Elf* elf = is_new ? map_elf(*module) : nullptr) table->second = dwarf_getcfi_elf(elf);
  Dwarf_Frame* row = nullptr;
  if (dwarf_cfi_addrframe(table->second, call - module->bias, &row) != 0) return {};
  const Step step = step_of(row);
  std::free(row);
  return step;
}

constinit GrowOnlyMap<Step> steps;

}  // namespace

const Step& step_at(Site site) {
  if (const Step* known = steps.find(site.return_address)) return *known;
  const Step step = read_step(site);
  return steps.find_or_add(site.return_address, [&] { return step; });
}

}  // namespace mpisan
