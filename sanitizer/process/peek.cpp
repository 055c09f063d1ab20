#include "sanitizer/process/peek.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sanitizer/base/kept_errno.h"

namespace mpisan {

Range ask_for_thread_stack() {
  known_thread_stack = {1, 1};  // Asked for, even if there is no answer.
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return known_thread_stack;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_attr_getstack(&attributes, &lowest, &size) == 0)
    known_thread_stack = Range::sized(address_of(lowest), static_cast<Offset>(size));
  pthread_attr_destroy(&attributes);
  return known_thread_stack;
}

bool peek_bytes(Address from, void* to, Offset size) {
  const KeptErrno kept_errno;
  const iovec local{to, static_cast<std::size_t>(size)};
  const iovec remote{pointer_to(from), static_cast<std::size_t>(size)};
  const Offset copied = syscall(SYS_process_vm_readv, getpid(), &local, 1UL, &remote, 1UL, 0UL);
  return copied == size;
}

}  // namespace mpisan
