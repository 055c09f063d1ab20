#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace mpisan {

// Recycles objects, so that a steady loop never allocates. The caller serialises its use.
template <class T>
class Pool {
 public:
  // Members without an initialiser are left unset.
  T* make() {
    static_assert(sizeof(T) >= sizeof(Spare));
    if (spare_ == nullptr) [[unlikely]]
      refill();
    return new (std::exchange(spare_, spare_->next)) T;
  }

  void recycle(T* object) {
    object->~T();
    spare_ = new (object) Spare{spare_};
  }

 private:
  struct Spare {
    Spare* next;
  };

  // Many at once, without malloc's header on each. The first is never used, so that a leak checker
  // finds a pointer to the start of each batch.
  [[gnu::noinline]] void refill() {
    constexpr std::size_t batch = 64;
    T* objects = static_cast<T*>(::operator new(batch * sizeof(T)));
    batches_ = new (objects) Spare{batches_};
    for (std::size_t index = batch - 1; index > 0; --index)
      spare_ = new (&objects[index]) Spare{spare_};
  }

  Spare* spare_ = nullptr;
  Spare* batches_ = nullptr;
};

}  // namespace mpisan
