#include "sanitizer/declared/site_memo.h"

#include <pthread.h>

namespace mpisan {
namespace {

constinit Lock lock;
constinit SiteMemo* unused = nullptr;

void release(void* memo) {
  const Guard guard(lock);
  static_cast<SiteMemo*>(memo)->next_unused = unused;
  unused = static_cast<SiteMemo*>(memo);
  memo_of_thread = nullptr;
}

}  // namespace

SiteMemo& acquire_site_memo() {
  static const pthread_key_t at_thread_end = [] {
    pthread_key_t key{};
    pthread_key_create(&key, release);
    return key;
  }();
  {
    const Guard guard(lock);
    memo_of_thread = unused;
    if (unused != nullptr) unused = unused->next_unused;
  }
  if (memo_of_thread == nullptr) memo_of_thread = new SiteMemo;
  pthread_setspecific(at_thread_end, memo_of_thread);
  return *memo_of_thread;
}

}  // namespace mpisan
