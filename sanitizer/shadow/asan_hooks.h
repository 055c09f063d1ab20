#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

// What the object that `mpisan compile` links into a program shares with the runtime.
namespace mpisan::asan {

inline constexpr int granule_bits = 3;

// A lent granule's shadow byte, in a range that ASan does not use. Its low three bits keep ASan's
// own value: how many of the granule's bytes exist, or 0 for all eight.
inline constexpr std::uint8_t tag = 0x80;
inline constexpr std::uint8_t tag_length = 0x07;
inline constexpr std::uint8_t tag_receive = 0x08;  // Without it, loads are legal at sight.
inline constexpr std::uint8_t tag_shared = 0x10;   // Tagged more than once.

constexpr bool is_tag(std::uint8_t value) { return (value & 0xe0) == tag; }
constexpr bool is_wholly_loadable(std::uint8_t value) { return (value & ~tag_shared) == tag; }

// Where a script starts the program, we are preloaded before ASan. That is harmless, since our
// malloc passes straight on to ASan's. Until GCC 14, ASan may guess wild bounds for the
// thread-locals of an MPI plug-in, and crash in the leak check; they are roots without that too.
inline constexpr const char* default_options =
    "verify_asan_link_order=0:print_suppressions=0:intercept_tls_get_addr=0";

enum class Direction : std::uint8_t { load, store, unknown };

}  // namespace mpisan::asan

#pragma GCC visibility push(default)
extern "C" {

extern std::uintptr_t mpisan_asan_shadow_offset;
extern std::atomic<long> mpisan_asan_tagged_loans;
// mpisan has explained a bad buffer, which the library may now copy out of bounds or onto itself.
extern std::atomic<bool> mpisan_asan_is_excused;

// Makes the copy if it is the library's, to or from lent bytes. Those are known to be sound, and
// ASan would take its slow way for each piece.
bool mpisan_asan_copy_lent(void* target, const void* source, std::size_t size);

// Reports an access to lent bytes, made at the given frame. Gives the first byte that ASan itself
// would have objected to, or 0.
std::uintptr_t mpisan_asan_judge(std::uintptr_t address, std::size_t size,
                                 mpisan::asan::Direction direction, void* return_address,
                                 void* stack_pointer, void* frame_pointer);
}
#pragma GCC visibility pop
