#pragma once

#include <dlfcn.h>

#include <atomic>

namespace mpisan {

// The definition that ours hides, found on first use: we are called before any constructor runs.
template <class Function>
class NextSymbol {
 public:
  explicit constexpr NextSymbol(const char* name) : name_(name) {}

  // Null if there is none.
  Function* get() {
    Function* function = function_.load(std::memory_order_relaxed);
    return function != nullptr ? function : find();
  }

  void set(Function* function) { function_.store(function, std::memory_order_relaxed); }
  const char* name() const { return name_; }

 private:
  [[gnu::cold, gnu::noinline]] Function* find() {
    auto* function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name_));
    set(function);
    return function;
  }

  const char* name_;
  std::atomic<Function*> function_{nullptr};
};

}  // namespace mpisan
