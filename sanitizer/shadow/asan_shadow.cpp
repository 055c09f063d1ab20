// The back end of asan mode, for GCC's and Clang's AddressSanitizer alike.

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

#include <array>
#include <cstring>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/process/imports.h"
#include "sanitizer/process/module.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/asan_granules.h"
#include "sanitizer/shadow/asan_hooks.h"
#include "sanitizer/shadow/backends.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/walk.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are ASan's.
// GCC ships no allocator_interface.h.
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                                         void (*)(const volatile void*));

// For a program that was built with ASan, but without our hooks.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return mpisan::asan::default_options;
}

// For what the library allocates in the few functions that we do not intercept.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:libmpi.so\nleak:libmpich.so\nleak:libopen-pal.so\n";
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// One runtime serves programs with and without ASan.
#pragma weak __asan_addr_is_in_fake_stack
#pragma weak __asan_get_alloc_stack
#pragma weak __asan_get_current_fake_stack
#pragma weak __asan_get_free_stack
#pragma weak __asan_get_shadow_mapping
#pragma weak __asan_locate_address
#pragma weak __lsan_disable
#pragma weak __lsan_do_recoverable_leak_check
#pragma weak __lsan_enable
#pragma weak __sanitizer_install_malloc_and_free_hooks

std::uintptr_t mpisan_asan_shadow_offset = 0;
std::atomic<long> mpisan_asan_tagged_loans{0};
std::atomic<bool> mpisan_asan_is_excused{false};

namespace mpisan {
namespace {

// The C library's own, past ASan's interceptor.
constinit decltype(memmove)* plain_memmove = nullptr;

class Diversion {
 public:
  Diversion(std::span<const Range> zones, AccessJudge judge)
      : zones_(zones), judge_(judge), outer_(std::exchange(current, this)) {}
  ~Diversion() { current = outer_; }
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;

  static bool takes(Address bad, const TaggedAccess& access, const Frame& frame) {
    if (current == nullptr || std::none_of(current->zones_.begin(), current->zones_.end(),
                                           [&](Range zone) { return zone.contains(bad); }))
      return false;
    const OutsideProgram outside;
    return current->judge_(access, backtrace(frame));
  }

 private:
  static inline constinit thread_local const Diversion* current = nullptr;
  std::span<const Range> zones_;
  AccessJudge judge_;
  const Diversion* outer_;
};

Fault::Cause cause_of(std::uint8_t shadow_value) {
  switch (shadow_value) {
    case 0xfd:
      return Fault::Cause::freed;
    case 0xf5:  // After return.
    case 0xf8:  // After scope.
      return Fault::Cause::out_of_scope;
    case 0xfc:
      return Fault::Cause::beyond_container_size;
    case 0xf7:
      return Fault::Cause::poisoned;
    default:
      return Fault::Cause::outside_object;
  }
}

// The user's frame in one of the stacks that ASan keeps for a heap block.
Site user_site(decltype(__asan_get_alloc_stack)* get_stack, Address address) {
  std::array<void*, 32> trace{};
  int thread = 0;
  const std::size_t depth = get_stack(pointer_to(address), trace.data(), trace.size(), &thread);
  for (std::size_t index = 1; index < depth; ++index) {
    const Site site{address_of(trace[index]) + 1};  // ASan has stepped back into the call.
    if (symbolize(site).back().is_users) return site;
  }
  return {};
}

// Code from a plain -fsanitize=address cannot go on after an access trips a tag.
bool bypasses_hooks(std::string_view symbol) {
  if (symbol.starts_with("__asan_load") || symbol.starts_with("__asan_store")) return true;
  return (symbol.starts_with("__asan_report_load") || symbol.starts_with("__asan_report_store")) &&
         !symbol.ends_with("_noabort");
}

bool every_access_reaches_our_hooks() {
  const Module* asan = module_at(reinterpret_cast<Address>(&__asan_locate_address));
  const bool is_hooked =
      module_at(address_of(dlsym(RTLD_DEFAULT, "__asan_report_load8_noabort"))) != asan;
  if (is_hooked && !program_uses_symbol(&bypasses_hooks)) return true;
  inform(1,
         "loads and stores of pending buffers go unseen: some code was built with "
         "-fsanitize=address but not by 'mpisan compile'");
  return false;
}

class AsanShadow final : public Shadow {
 public:
  constexpr AsanShadow() : Shadow(/*tracks_definedness=*/false) {}

  std::string_view mode() const override { return "asan"; }
  bool owns_allocator() const override { return true; }
  bool feeds_heap_index() const override { return true; }

  bool is_clean(Range span, const Place& place) override {
    if (place.storage == Storage::mapped && !asan::has_shadow(span)) return true;
    if (asan::is_poisoned(span.begin) || asan::is_poisoned(span.end - 1)) return false;
    // The index has vouched for the block, and containers poison only their tail.
    if (place.storage == Storage::heap) return true;
    // Frames come and go, but one whose redzones lie only between two clean ends of a span that
    // was clean is rare, and costs a finding at worst.
    static constinit thread_local std::array<Range, 4> clean_spans{};
    Range& known = clean_spans[spread(span.begin, 2)];
    const bool is_long = span.size() > 512;
    if (is_long && known.contains(span)) return true;
    if (asan::scan(span).first_poisoned) return false;
    if (is_long) known = span;
    return true;
  }

  std::optional<Fault> first_fault(Range bytes) override {
    if (!asan::has_shadow(bytes)) return std::nullopt;
    const std::optional<Address> bad = asan::scan(bytes).first_poisoned;
    if (!bad) return std::nullopt;
    // A granule that is partly valid leaves the reason to the next one.
    const std::uint8_t value = asan::untagged_value(*bad);
    Fault fault{*bad, cause_of(value < 8 ? asan::untagged_value(*bad + 8) : value)};
    if (fault.cause == Fault::Cause::freed) {
      fault.allocated_at = user_site(__asan_get_alloc_stack, *bad);
      fault.freed_at = user_site(__asan_get_free_stack, *bad);
    }
    return fault;
  }

  std::optional<MemoryObject> object_near(Address address) override {
    if (!asan::has_shadow(Range::sized(address, 1))) return std::nullopt;
    std::array<char, 256> name{};
    void* begin = nullptr;
    std::size_t size = 0;
    const std::string_view kind =
        __asan_locate_address(pointer_to(address), name.data(), name.size(), &begin, &size);
    if (begin == nullptr) return std::nullopt;
    MemoryObject object{Range::sized(address_of(begin), static_cast<Offset>(size))};
    if (kind == "heap") {
      object.allocated_at = user_site(__asan_get_alloc_stack, object.bytes.begin);
      return object;
    }
    object.storage = kind == "stack" ? Storage::stack : Storage::global;
    // Compilers add the line as in "cells:42", and call temporaries "<unknown>" or "*.LC0".
    object.name.assign(name.data(), std::strcspn(name.data(), ":<*"));
    return object;
  }

  bool is_fake_stack(Address address) override {
    void* fake_stack = __asan_get_current_fake_stack();
    return fake_stack != nullptr && __asan_addr_is_in_fake_stack(fake_stack, pointer_to(address),
                                                                 nullptr, nullptr) != nullptr;
  }

  std::unique_ptr<TagRecord> tag(const Region& region, Access access, Range /*object*/) override {
    if (!can_tag()) return nullptr;
    count_loans(1);
    for_each_run(region, Grain::bytes, [&](const Run& run) {
      asan::add_tag(run, access);
      return true;
    });
    return nullptr;
  }

  void untag(const Region& region, Access /*access*/, TagRecord* /*record*/,
             bool /*is_live*/) override {
    if (!can_tag()) return;
    for_each_run(region, Grain::bytes, [](const Run& run) {
      asan::remove_tag(run);
      return true;
    });
    count_loans(-1);
  }

  void divert_faults(std::span<const Range> zones, FunctionRef<void()> code,
                     AccessJudge judge) override {
    const Diversion diversion(zones, judge);
    code();
  }

  Watching watching() const override { return can_tag() ? Watching::always : Watching::never; }
  Offset most_bytes_watched() const override { return Offset{1} << 26; }

  std::unique_ptr<TagRecord> watch(Range bytes, Range /*object*/) override {
    count_loans(1);
    asan::add_tag(bytes, Access::write);
    return nullptr;
  }

  void unwatch(Range bytes, TagRecord* /*record*/) override {
    asan::remove_tag(bytes);
    count_loans(-1);
  }

  void mute() override { __lsan_disable(); }
  void unmute() override { __lsan_enable(); }
  void excuse_library() override { mpisan_asan_is_excused = true; }
  void before_exit() override { __lsan_do_recoverable_leak_check(); }

 private:
  static bool can_tag() {
    static const bool can = every_access_reaches_our_hooks();
    return can;
  }

  // Not an atomic addition, since the callers are serialised.
  static void count_loans(long change) {
    auto& count = mpisan_asan_tagged_loans;
    count.store(count.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }
};

void after_malloc(const volatile void* block, std::size_t size) {
  heap::add(Range::sized(address_of(block), static_cast<Offset>(size)), {});
}

void before_free(const volatile void* pointer) {
  const auto block = heap::remove(address_of(pointer));
  if (block && block->was_lent)
    heap::on_lent_block_freed(block->bytes, MPISAN_CALLER_FRAME(), false);
}

}  // namespace

Shadow* start_asan_shadow() {
  if (__asan_get_shadow_mapping == nullptr) return nullptr;
  std::size_t scale = 0;
  __asan_get_shadow_mapping(&scale, &mpisan_asan_shadow_offset);
  asan::has_shadow({});  // It takes its measure of the address space from the main thread.
  plain_memmove = reinterpret_cast<decltype(plain_memmove)>(
      dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "memmove"));
  __sanitizer_install_malloc_and_free_hooks(after_malloc, before_free);
  static constinit AsanShadow backend;
  return &backend;
}

}  // namespace mpisan

bool mpisan_asan_copy_lent(void* target, const void* source, std::size_t size) {
  using namespace mpisan;
  if (this_thread.depth == 0 || size == 0 || plain_memmove == nullptr ||
      !(asan::is_tagged(address_of(target)) || asan::is_tagged(address_of(source)))) {
    return false;
  }
  plain_memmove(target, source, size);
  return true;
}

std::uintptr_t mpisan_asan_judge(std::uintptr_t address, std::size_t size,
                                 mpisan::asan::Direction direction, void* return_address,
                                 void* stack_pointer, void* frame_pointer) {
  using namespace mpisan;
  const bool is_programs = this_thread.depth == 0;
  // The library's memcpy: ASan will ask about this range itself.
  if (size == 0 || (!is_programs && direction == asan::Direction::store)) return 0;
  const Range bytes = Range::sized(static_cast<Address>(address), static_cast<Offset>(size));
  if (mpisan_asan_shadow_offset == 0 || bytes.empty() || !asan::has_shadow(bytes)) return address;
  // Another thread may have ended the loan since the access tripped, so the shadow is read again.
  const asan::Scan found = asan::scan(bytes);
  TaggedAccess access{bytes, std::nullopt};
  if (direction == asan::Direction::load) access.access = Access::read;
  if (direction == asan::Direction::store) access.access = Access::write;
  const Frame frame{
      {address_of(return_address)}, address_of(stack_pointer), address_of(frame_pointer)};
  if (found.has_tag && is_programs) on_tagged_access(access, frame);
  if (found.first_poisoned && is_programs && Diversion::takes(*found.first_poisoned, access, frame))
    return 0;
  if (!found.first_poisoned || (!is_programs && mpisan_asan_is_excused)) return 0;
  asan::drop_tags(*found.first_poisoned);
  return *found.first_poisoned;
}
