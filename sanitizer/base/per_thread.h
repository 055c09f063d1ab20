#pragma once

#include <pthread.h>

#include "sanitizer/base/lock.h"

namespace mpisan {

// A cache for each thread that is too large for thread-local storage. One whose thread has ended
// goes to the next new thread as it is.
template <class Cache>
class PerThread {
 public:
  static Cache& get() { return (own_ != nullptr ? own_ : acquire())->cache; }
  // Null until this thread's first get().
  static Cache* find() { return own_ != nullptr ? &own_->cache : nullptr; }

 private:
  struct Node {
    Cache cache{};
    Node* next_unused = nullptr;
  };

  [[gnu::cold, gnu::noinline]] static Node* acquire() {
    static const pthread_key_t at_thread_end = [] {
      pthread_key_t key{};
      pthread_key_create(&key, release);
      return key;
    }();
    {
      const Guard guard(lock_);
      own_ = unused_;
      if (unused_ != nullptr) unused_ = unused_->next_unused;
    }
    if (own_ == nullptr) own_ = new Node;
    pthread_setspecific(at_thread_end, own_);
    return own_;
  }

  static void release(void* /*node*/) {
    const Guard guard(lock_);
    own_->next_unused = unused_;
    unused_ = own_;
    own_ = nullptr;
  }

  static inline constinit thread_local Node* own_ = nullptr;
  static inline constinit Node* unused_ = nullptr;
  static inline constinit Lock lock_;
};

}  // namespace mpisan
