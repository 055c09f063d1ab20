// Tells the program's threads from those that the MPI library starts.

#include "sanitizer/interposers/threads.h"

#include <pthread.h>
#include <threads.h>

#include <cerrno>
#include <new>

#include "sanitizer/base/lock.h"
#include "sanitizer/base/next_symbol.h"
#include "sanitizer/interposers/allocator.h"
#include "sanitizer/interposers/private_heap.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan {
namespace {

struct Launch {
  void* (*routine)(void*);
  void* argument;
  bool is_librarys;
};

// A key's destructor runs however the thread ends. Unlike a C++ destructor it does not make
// pthread_exit's unwinder, which is not our own, call into our frames.
void finish_thread(void* value) {
  if (value == &live_program_threads) --live_program_threads;
  this_thread.calls_mpi = false;
  release_held_blocks();
  release_spare_blocks();
  if (this_thread.depth > 0) shadow().unmute();  // Valgrind warns of a thread that ends muted.
}

void* run_thread(void* pointer) {
  const Launch launch = *static_cast<Launch*>(pointer);
  delete static_cast<Launch*>(pointer);
  static const pthread_key_t at_end = [] {
    pthread_key_t key{};
    pthread_key_create(&key, finish_thread);
    return key;
  }();
  pthread_setspecific(
      at_end, launch.is_librarys ? static_cast<void*>(&this_thread) : &live_program_threads);
  if (launch.is_librarys) {
    this_thread.depth = 1;
    shadow().mute();
  }
  return launch.routine(launch.argument);
}

}  // namespace
}  // namespace mpisan

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*routine)(void*),
                                                             void* argument) noexcept {
  using namespace mpisan;
  static constinit NextSymbol<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)> next(
      "pthread_create");
  const bool is_librarys = this_thread.depth > 0;
  if (!is_librarys) program_has_threads = true;
  auto* launch = new (std::nothrow) Launch{routine, argument, is_librarys};
  if (launch == nullptr) return EAGAIN;
  if (!is_librarys) ++live_program_threads;
  const int error = next.get()(thread, attributes, run_thread, launch);
  if (error != 0) delete launch;
  if (error != 0 && !is_librarys) --live_program_threads;
  return error;
}

// glibc's own does not go through pthread_create. Its thrd_join takes the low half of the result.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int thrd_create(thrd_t* thread, thrd_start_t routine,
                                                          void* argument) {
  const auto as_posix = reinterpret_cast<void* (*)(void*)>(reinterpret_cast<void (*)()>(routine));
  const int error = pthread_create(thread, nullptr, as_posix, argument);
  if (error == 0) return thrd_success;
  return error == ENOMEM ? thrd_nomem : thrd_error;
}
