#pragma once

#include <new>
#include <utility>

namespace mpisan {

// Recycles objects, so that a steady loop never allocates. The caller serialises its use.
template <class T>
class Pool {
 public:
  T* make() {
    static_assert(sizeof(T) >= sizeof(Spare));
    if (spare_ == nullptr) return new T();
    return new (std::exchange(spare_, spare_->next)) T();
  }

  void recycle(T* object) {
    object->~T();
    spare_ = new (object) Spare{spare_};
  }

 private:
  struct Spare {
    Spare* next;
  };
  Spare* spare_ = nullptr;
};

}  // namespace mpisan
