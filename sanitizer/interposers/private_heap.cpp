// The runtime's own operator new and delete, which the linker substitutes (--wrap) for the
// exported ones. They go straight to glibc, past the heap index, ASan and the program's own
// allocator: that is faster, never re-enters us, and shows in nobody's leak report.

#include "sanitizer/interposers/private_heap.h"

#include <unistd.h>

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include "sanitizer/base/files.h"
#include "sanitizer/base/thread_state.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the ABI's.
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void __libc_free(void* block);

namespace mpisan {
namespace {

// Small blocks that a thread has freed, for its next calls to MPI. Under Valgrind a malloc takes
// longer than a whole message.
class SpareBlocks {
 public:
  // Any small block may become a spare one, so each is as long as the longest of its class.
  void* take(std::size_t size) {
    if (size > longest) return __libc_malloc(size);
    const std::size_t units = units_in(size);
    if (lists_[units] == nullptr) return __libc_malloc(units * unit);
    units_ -= units;
    return std::exchange(lists_[units], lists_[units]->next);
  }

  void give(void* block, std::size_t size) {
    if (size > longest || block == nullptr || units_ > most_bytes / unit || !this_thread.calls_mpi)
      return __libc_free(block);
    const std::size_t units = units_in(size);
    lists_[units] = new (block) Block{lists_[units]};
    units_ += units;
  }

  void release() {
    for (Block*& list : lists_) {
      while (list != nullptr) __libc_free(std::exchange(list, list->next));
    }
    units_ = 0;
  }

 private:
  struct Block {
    Block* next;
  };

  // glibc's blocks hold an odd number of units, so these classes waste nothing.
  static constexpr std::size_t unit = 8;
  static constexpr std::size_t longest = 63 * unit;
  static constexpr std::size_t most_bytes = 512 << 10;
  static std::size_t units_in(std::size_t size) { return (size + unit - 1) / unit | 1; }

  std::array<Block*, longest / unit + 1> lists_{};
  std::size_t units_ = 0;
};

constinit thread_local SpareBlocks spare;

}  // namespace

void release_spare_blocks() { spare.release(); }

}  // namespace mpisan

extern "C" {

void* __wrap__ZnwmRKSt9nothrow_t(std::size_t size) { return mpisan::spare.take(size); }
void* __wrap__ZnamRKSt9nothrow_t(std::size_t size) { return mpisan::spare.take(size); }

void* __wrap__Znwm(std::size_t size) {
  void* block = mpisan::spare.take(size);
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
void __wrap__ZdlPvm(void* block, std::size_t size) { mpisan::spare.give(block, size); }
void __wrap__ZdaPvm(void* block) { __libc_free(block); }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
