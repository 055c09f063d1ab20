// The runtime's own operator new and delete, which the linker substitutes (--wrap) for the
// exported ones. They go straight to glibc, past the heap index, ASan and the program's own
// allocator: that is faster, never re-enters us, and shows in nobody's leak report.

#include <unistd.h>

#include <cstddef>

#include "sanitizer/base/files.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the ABI's.
extern "C" {

void* __libc_malloc(std::size_t size);
void __libc_free(void* block);

void* __wrap__ZnwmRKSt9nothrow_t(std::size_t size) { return __libc_malloc(size); }
void* __wrap__ZnamRKSt9nothrow_t(std::size_t size) { return __libc_malloc(size); }

void* __wrap__Znwm(std::size_t size) {
  void* block = __libc_malloc(size);
  // An exception would unwind through the program's C and Fortran frames.
  if (block == nullptr) {
    constexpr std::string_view message = "mpisan: out of memory\n";
    mpisan::write_whole(STDERR_FILENO, message);
    _exit(1);
  }
  return block;
}
void* __wrap__Znam(std::size_t size) { return __wrap__Znwm(size); }

void __wrap__ZdlPv(void* block) { __libc_free(block); }
void __wrap__ZdaPv(void* block) { __libc_free(block); }
void __wrap__ZdlPvm(void* block) { __libc_free(block); }
void __wrap__ZdaPvm(void* block) { __libc_free(block); }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
