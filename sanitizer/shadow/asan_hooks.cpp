// Linked into the program itself, so that these definitions come before ASan's own. They let the
// runtime judge an access that trips a loan's tag, and pass on what is a real ASan error.
//
// Each passes on by a tail call: otherwise ASan blames the hook, and drops later errors as
// duplicates. The file needs no C++ library, since the program may have none.

#include "sanitizer/shadow/asan_hooks.h"

#include "sanitizer/base/next_symbol.h"

using mpisan::NextSymbol;
using mpisan::asan::Direction;

namespace {

bool is_load_from_pending_send(std::uintptr_t address, std::size_t size) {
  const auto is_loadable = [](std::uintptr_t byte) {
    return mpisan::asan::is_wholly_loadable(*reinterpret_cast<const std::uint8_t*>(
        (byte >> mpisan::asan::granule_bits) + mpisan_asan_shadow_offset));
  };
  const bool is_in_one_granule = address % 8 + size <= 8;
  return is_loadable(address) && (is_in_one_granule || (size <= 16 && is_loadable(address + 8) &&
                                                        is_loadable(address + size - 1)));
}

bool has_tags() { return mpisan_asan_tagged_loans.load(std::memory_order_relaxed) != 0; }

bool copy_lent(void* target, const void* source, std::size_t size) {
  return mpisan_asan_copy_lent(target, source, size);
}
bool copy_lent(void* /*target*/, int /*value*/, std::size_t /*size*/) { return false; }

}  // namespace

#define JUDGE(address, size, direction)                                                           \
  mpisan_asan_judge(address, size, direction, __builtin_return_address(0), __builtin_dwarf_cfa(), \
                    *static_cast<void**>(__builtin_frame_address(0)))

// The legal load is told apart first, in a function that needs no frame.
#define REPORT_HOOK(name, direction, size, parameters, arguments)                    \
  [[gnu::noinline]] static void judge##name parameters {                             \
    static constinit NextSymbol<void parameters> next(#name);                        \
    if (JUDGE(address, size, direction) != 0) next.get() arguments;                  \
  }                                                                                  \
  void name parameters {                                                             \
    if ((direction) != Direction::load || !is_load_from_pending_send(address, size)) \
      judge##name arguments;                                                         \
  }

#define REPORT_HOOKS(suffix, size, parameters, arguments)                                         \
  REPORT_HOOK(__asan_report_load##suffix##_noabort, Direction::load, size, parameters, arguments) \
  REPORT_HOOK(__asan_report_store##suffix##_noabort, Direction::store, size, parameters, arguments)

// ASan asks about a function's source and its target alike, so these tell which is written.
#define STORE_HOOK(name, interceptor, Source)                                                \
  void* hook_##name(void* target, Source source, std::size_t size) __asm__(#name);           \
  void* hook_##name(void* target, Source source, std::size_t size) {                         \
    if (has_tags() && copy_lent(target, source, size)) return target;                        \
    if (has_tags()) JUDGE(reinterpret_cast<std::uintptr_t>(target), size, Direction::store); \
    return interceptor(target, source, size);                                                \
  }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are ASan's.
#pragma GCC visibility push(default)
extern "C" {

// The program may have its own.
[[gnu::weak]] const char* __asan_default_options() { return mpisan::asan::default_options; }

REPORT_HOOKS(1, 1, (std::uintptr_t address), (address))
REPORT_HOOKS(2, 2, (std::uintptr_t address), (address))
REPORT_HOOKS(4, 4, (std::uintptr_t address), (address))
REPORT_HOOKS(8, 8, (std::uintptr_t address), (address))
REPORT_HOOKS(16, 16, (std::uintptr_t address), (address))
REPORT_HOOKS(_n, size, (std::uintptr_t address, std::size_t size), (address, size))

void* __interceptor_memcpy(void* target, const void* source, std::size_t size);
void* __interceptor_memmove(void* target, const void* source, std::size_t size);
void* __interceptor_memset(void* target, int value, std::size_t size);

STORE_HOOK(memcpy, (mpisan_asan_is_excused ? __interceptor_memmove : __interceptor_memcpy),
           const void*)
STORE_HOOK(memmove, __interceptor_memmove, const void*)
STORE_HOOK(memset, __interceptor_memset, int)
STORE_HOOK(__asan_memcpy, __interceptor_memcpy, const void*)
STORE_HOOK(__asan_memmove, __interceptor_memmove, const void*)
STORE_HOOK(__asan_memset, __interceptor_memset, int)

std::uintptr_t __asan_region_is_poisoned(std::uintptr_t address, std::size_t size) {
  static constinit NextSymbol<decltype(__asan_region_is_poisoned)> next(
      "__asan_region_is_poisoned");
  if (next.get()(address, size) == 0) return 0;
  return JUDGE(address, size, Direction::unknown);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
