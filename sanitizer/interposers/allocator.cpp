// A thin layer over the program's own allocator, which keeps the heap index.

#include "sanitizer/interposers/allocator.h"

#include <gnu/libc-version.h>
#include <malloc.h>

#include <cerrno>
#include <new>

#include "sanitizer/base/next_symbol.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/shadow/shadow.h"

// Valgrind replaces every function called malloc or operator new, ours too, unless its symbol has
// no size. So each is exported as a bare label, at the start of a section that holds only the
// function, and memcheck replaces the ones that we call.
#define INTERPOSE(Result, symbol, ...)                                                           \
  static constinit NextSymbol<Result(__VA_ARGS__)> next_##symbol(#symbol);                       \
  asm(".pushsection .text.as." #symbol ", \"ax\", %progbits\n.globl " #symbol "\n.type " #symbol \
      ", %function\n" #symbol ":\n.popsection");                                                 \
  extern "C" [[gnu::used, gnu::section(".text.as." #symbol)]] Result mpisan_##symbol(__VA_ARGS__)

#define CALL_SITE() \
  Site { address_of(__builtin_return_address(0)) }

namespace mpisan {
namespace {

// Under ASan we only pass calls on.
constinit bool is_indexing = false;
// memcheck's operator new and delete do not go through malloc and free.
constinit bool operators_bypass_malloc = false;

// The caller of the operator new or delete that is calling malloc or free now.
constinit thread_local Site operator_site;

Site users_site(Site direct) { return operator_site ? std::exchange(operator_site, {}) : direct; }

void* indexed(void* block, std::size_t size, Site site) {
  if (block != nullptr && is_indexing) {
    heap::add(Range::sized(address_of(block), static_cast<Offset>(size)), users_site(site));
  }
  return block;
}

void release(Address block);

// Whether the block is ours to keep, for a while or for good.
bool retire(const heap::Block& block, const Frame& frame, bool can_keep) {
  const Site site = users_site(frame.site);
  can_keep = can_keep && !operators_bypass_malloc;
  if (block.was_lent && heap::on_lent_block_freed(block.bytes, frame, can_keep) && can_keep)
    return true;
  if (!this_thread.calls_mpi || this_thread.depth > 0) return false;
  const bool is_held = can_keep && block.bytes.size() <= heap::most_bytes_held;
  heap::remember_freed({block.bytes, block.allocated_at, site, is_held},
                       [](Address oldest) { release(oldest); });
  return is_held;
}

std::optional<heap::Block> unindexed(void* block) {
  return block != nullptr && is_indexing ? heap::remove(address_of(block)) : std::nullopt;
}

// Python loads the C++ library where RTLD_NEXT does not look.
template <class Function>
Function* next_operator(NextSymbol<Function>& symbol) {
  if (Function* function = symbol.get()) return function;
  for (const char* name : {"libstdc++.so.6", "libc++abi.so.1"}) {
    void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (void* function = library == nullptr ? nullptr : dlsym(library, symbol.name())) {
      symbol.set(reinterpret_cast<Function*>(function));
      return symbol.get();
    }
  }
  // A module with its own static C++ library: any will do, since all end in malloc and free.
  symbol.set(
      reinterpret_cast<Function*>(dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), symbol.name())));
  return symbol.get();
}

// A program's own operator new may carve a block up, so its results are no heap blocks.
template <class Function, class... Rest>
void* new_block(NextSymbol<Function>& next, Site site, std::size_t size, Rest... rest) {
  Function* function = next_operator(next);
  if (operators_bypass_malloc) return indexed(function(size, rest...), size, site);
  if (!is_indexing) return function(size, rest...);
  if (!operator_site) operator_site = site;
  void* block = function(size, rest...);
  operator_site = {};
  return block;
}

template <class Function, class... Rest>
void delete_block(NextSymbol<Function>& next, const Frame& frame, void* pointer, Rest... rest) {
  Function* function = next_operator(next);
  if (!is_indexing) return function(pointer, rest...);
  if (!operator_site) operator_site = frame.site;
  if (operators_bypass_malloc) {
    if (const auto block = unindexed(pointer)) retire(*block, frame, false);
  }
  function(pointer, rest...);
  operator_site = {};
}

}  // namespace

using std::align_val_t;
using std::size_t;
using NoThrow = const std::nothrow_t*;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the ABI's.

INTERPOSE(void, free, void* pointer) {
  const auto block = unindexed(pointer);
  if (!block || !retire(*block, MPISAN_CALLER_FRAME(), true)) next_free.get()(pointer);
}

INTERPOSE(void*, malloc, size_t size) {
  // Looking free up later would recurse: dlsym frees the message of its last failure.
  next_free.get();
  return indexed(next_malloc.get()(size), size, CALL_SITE());
}

INTERPOSE(void*, calloc, size_t count, size_t size) {
  // Before glibc 2.34 dlsym calls calloc, and copes with a failure.
  static constinit thread_local bool is_resolving = false;
  if (std::exchange(is_resolving, true)) return nullptr;
  auto* const function = next_calloc.get();
  is_resolving = false;
  return indexed(function(count, size), count * size, CALL_SITE());
}

INTERPOSE(void*, aligned_alloc, size_t alignment, size_t size) {
  return indexed(next_aligned_alloc.get()(alignment, size), size, CALL_SITE());
}

INTERPOSE(void*, memalign, size_t alignment, size_t size) {
  return indexed(next_memalign.get()(alignment, size), size, CALL_SITE());
}

INTERPOSE(void*, valloc, size_t size) {
  return indexed(next_valloc.get()(size), size, CALL_SITE());
}

INTERPOSE(void*, pvalloc, size_t size) {
  void* block = next_pvalloc.get()(size);
  return indexed(block, malloc_usable_size(block), CALL_SITE());
}

INTERPOSE(int, posix_memalign, void** block, size_t alignment, size_t size) {
  const int error = next_posix_memalign.get()(block, alignment, size);
  if (error == 0) indexed(*block, size, CALL_SITE());
  return error;
}

INTERPOSE(void*, realloc, void* pointer, size_t size) {
  // Forgotten first: once it is freed, another thread may get the address.
  const auto old = unindexed(pointer);
  if (old) retire(*old, MPISAN_CALLER_FRAME(), false);
  void* block = next_realloc.get()(pointer, size);
  if (old && block == nullptr && size != 0) heap::add(old->bytes, old->allocated_at);
  return indexed(block, size, CALL_SITE());
}

// A program that asks may use all that it is told of.
INTERPOSE(size_t, malloc_usable_size, void* pointer) {
  const size_t size = next_malloc_usable_size.get()(pointer);
  if (const auto block = unindexed(pointer)) {
    const Range bytes = Range::sized(block->bytes.begin, static_cast<Offset>(size));
    heap::add(bytes, block->allocated_at);
    if (block->was_lent) heap::mark_lent(bytes);
  }
  return size;
}

#define OPERATOR_NEW(symbol, arguments, ...)                        \
  INTERPOSE(void*, symbol, __VA_ARGS__) {                           \
    return new_block(next_##symbol, CALL_SITE(), UNPACK arguments); \
  }
#define OPERATOR_DELETE(symbol, arguments, ...)                           \
  INTERPOSE(void, symbol, __VA_ARGS__) {                                  \
    delete_block(next_##symbol, MPISAN_CALLER_FRAME(), UNPACK arguments); \
  }
#define UNPACK(...) __VA_ARGS__

// By their mangled names, for single objects and for arrays.
#define OPERATORS(new_, delete_)                                                               \
  OPERATOR_NEW(new_##m, (size), size_t size)                                                   \
  OPERATOR_NEW(new_##mRKSt9nothrow_t, (size, tag), size_t size, NoThrow tag)                   \
  OPERATOR_NEW(new_##mSt11align_val_t, (size, align), size_t size, align_val_t align)          \
  OPERATOR_NEW(new_##mSt11align_val_tRKSt9nothrow_t, (size, align, tag), size_t size,          \
               align_val_t align, NoThrow tag)                                                 \
  OPERATOR_DELETE(delete_##Pv, (block), void* block)                                           \
  OPERATOR_DELETE(delete_##Pvm, (block, size), void* block, size_t size)                       \
  OPERATOR_DELETE(delete_##PvRKSt9nothrow_t, (block, tag), void* block, NoThrow tag)           \
  OPERATOR_DELETE(delete_##PvSt11align_val_t, (block, align), void* block, align_val_t align)  \
  OPERATOR_DELETE(delete_##PvmSt11align_val_t, (block, size, align), void* block, size_t size, \
                  align_val_t align)                                                           \
  OPERATOR_DELETE(delete_##PvSt11align_val_tRKSt9nothrow_t, (block, align, tag), void* block,  \
                  align_val_t align, NoThrow tag)

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

void release(Address block) { next_free.get()(pointer_to(block)); }

bool is_glibcs(const void* function) {
  Dl_info allocator{};
  Dl_info glibc{};
  return dladdr(function, &allocator) != 0 &&
         dladdr(reinterpret_cast<const void*>(&gnu_get_libc_version), &glibc) != 0 &&
         allocator.dli_fbase == glibc.dli_fbase;
}

}  // namespace

void start_allocator_interposer() {
  if (shadow().feeds_heap_index()) return;
  operators_bypass_malloc = shadow().owns_allocator();
  heap::blocks_have_headers = is_glibcs(reinterpret_cast<const void*>(next_malloc.get()));
  is_indexing = true;
}

void release_held_blocks() {
  heap::release_held([](Address block) { release(block); });
}

}  // namespace mpisan
