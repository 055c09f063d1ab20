#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mpisan {

#define MPISAN_KINDS(KIND)                             \
  KIND(buffer_overflow, "buffer-overflow")             \
  KIND(invalid_buffer, "invalid-buffer")               \
  KIND(pending_buffer_access, "pending-buffer-access") \
  KIND(pending_buffer_freed, "pending-buffer-freed")   \
  KIND(buffer_overlap, "buffer-overlap")               \
  KIND(uninitialized_send, "uninitialized-send")       \
  KIND(extent_mismatch, "extent-mismatch")             \
  KIND(type_mismatch, "type-mismatch")                 \
  KIND(misaligned_element, "misaligned-element")       \
  KIND(nonportable_extent, "nonportable-extent")       \
  KIND(library_extent, "library-extent")               \
  KIND(user_op_misuse, "user-op-misuse")               \
  KIND(signature_mismatch, "signature-mismatch")       \
  KIND(message_truncated, "message-truncated")         \
  KIND(collective_mismatch, "collective-mismatch")     \
  KIND(deadlock, "deadlock")                           \
  KIND(potential_deadlock, "potential-deadlock")       \
  KIND(window_overflow, "window-overflow")             \
  KIND(epoch_violation, "epoch-violation")             \
  KIND(rma_race, "rma-race")                           \
  KIND(invalid_argument, "invalid-argument")           \
  KIND(invalid_handle, "invalid-handle")               \
  KIND(request_leak, "request-leak")                   \
  KIND(handle_leak, "handle-leak")                     \
  KIND(missing_finalize, "missing-finalize")

#define MPISAN_ENUMERATOR(enumerator, name) enumerator,
#define MPISAN_NAME(enumerator, name) std::string_view{name},
enum class Kind : std::uint8_t { MPISAN_KINDS(MPISAN_ENUMERATOR) };
inline constexpr std::array kind_names{MPISAN_KINDS(MPISAN_NAME)};
#undef MPISAN_NAME
#undef MPISAN_ENUMERATOR
#undef MPISAN_KINDS

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

// Letter case and '_' for '-' are forgiven. Throws std::invalid_argument with the nearest name.
Kind kind_named(std::string_view spelling);

class KindSet {
 public:
  // From names with commas between them, or "all". Throws as kind_named() does.
  static KindSet named(std::string_view list);

  bool contains(Kind kind) const { return (bits_ & bit_of(kind)) != 0; }

 private:
  static std::uint64_t bit_of(Kind kind) { return std::uint64_t{1} << static_cast<int>(kind); }

  std::uint64_t bits_ = 0;
};

}  // namespace mpisan
