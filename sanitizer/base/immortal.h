#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace mpisan {

// A static that is never destroyed: programs call MPI and free from their own exit handlers.
template <class T>
class Immortal {
 public:
  Immortal() { new (storage_.data()) T(); }
  T& operator*() { return *std::launder(reinterpret_cast<T*>(storage_.data())); }
  T* operator->() { return &**this; }

 private:
  alignas(T) std::array<std::byte, sizeof(T)> storage_;
};

}  // namespace mpisan
