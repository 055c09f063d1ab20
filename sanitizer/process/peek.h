#pragma once

#include <optional>

#include "sanitizer/base/address.h"

// Reading the program's memory at addresses that may be wild, unseen by ASan's interceptors.
namespace mpisan {

// The calling thread's stack: empty until thread_stack() has asked for it.
[[gnu::tls_model("initial-exec")]] inline thread_local Range known_thread_stack;

Range ask_for_thread_stack();

inline Range thread_stack() {
  return known_thread_stack.end != 0 ? known_thread_stack : ask_for_thread_stack();
}

// The part of the thread's stack that frames occupy now. Empty on a signal's or fibre's stack.
inline Range live_stack() {
  const Range stack = thread_stack();
  const Address here = address_of(__builtin_frame_address(0));
  return stack.contains(here) ? Range{here, stack.end} : Range{};
}

// Copies through the kernel, which refuses what is unmapped or a device's.
bool peek_bytes(Address from, void* to, Offset size);

// A load, for memory that is known to be mapped.
inline Address load_word(Address address) {
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = Address;
  return *reinterpret_cast<const Unaligned*>(address);
}

// A plain load on the live stack, and a system call elsewhere.
inline std::optional<Address> peek_word(Address address) {
  const Range stack = live_stack();
  if (address >= stack.begin && address <= stack.end - Offset{sizeof(Address)})
    return load_word(address);
  Address word = 0;
  return peek_bytes(address, &word, sizeof word) ? std::optional(word) : std::nullopt;
}

}  // namespace mpisan
